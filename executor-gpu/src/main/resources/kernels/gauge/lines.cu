// An external field h_mu on the Polyakov lines P along each axis: S = -sum over lines of Re(conj(h_mu) tr P).
#include "device/launch.cuh"
#include "lattice/links.cuh"

// Pi -= (eps / 2) TA(conj(h) P), with P the line that begins with this link.
template <int N>
INLINE void lineKick(Cell link, Momenta<N> P, GaugeLinks<N> U, const Array<Complex<double>, 4>* fields, double eps) {
  const auto [x, axis] = link;
  const Complex<double> h = fields[x.chain][axis];
  if (norm2(h) == 0) return;
  const Direction mu{axis};
  Colour<N> line = U(x, mu);
  Site y = x + mu;
  ROLLED for (int step = 1; step < x.extentAlong(axis); step++, y = y + mu) line = line * U(y, mu);
  P.store(x, axis, P(x, axis) - (eps / 2) * algebraPart<N>(conj(h) * line));
}
