// Planar Wilson loops with APE-smeared spatial sides, and correlators of Polyakov loops.
#include "device/launch.cuh"
#include "lattice/links.cuh"

#ifndef __CUDACC_RTC__
extern "C" double atan2(double, double);
#endif

INLINE Site moved(Site x, Direction mu, Word steps) {
  ROLLED for (int step = 0; step < steps; step++) x = x + mu;
  return x;
}

// m (m† m)^(-1/2) by the iteration of Newton and Schulz, which needs |m| <= 1, divided by the N-th root
// of its determinant. Unlike Gram and Schmidt's, this projection commutes with gauge transformations.
template <int N> BULKY Colour<N> projected(Colour<N> m) {
  double error = 1;
  ROLLED for (int iteration = 0; iteration < 100 && error > 1e-18; iteration++) {
    const Colour<N> defect = identity<Complex<double>, N>() - adj(m) * m;
    m += 0.5 * (m * defect);
    error = norm2(defect);
  }
  const Complex<double> det = determinant<N>(m);
  const double angle = -atan2(det.im, det.re) / N;
  return Complex<double>{cos(angle), sin(angle)} * m;
}

// next_k = the projection of (1 - alpha) U_k + (alpha / 4) (its four spatial staples)
template <int N> INLINE void smear(Cell link, GaugeLinks<N> next, GaugeLinks<N> U, double alpha) {
  const Site x = link.x;
  const Direction k{link.index + 1};
  Colour<N> sum = (1 - alpha) * U(x, k);
  ROLLED for (int staple = 0; staple < 4; staple++) {
    const Direction j{(k.axis + staple / 2) % 3 + 1, staple % 2 ? -1 : +1};
    addProduct(sum, alpha / 4, path(U, x, j, k, -j));
  }
  next.rows.store(x, k.axis, U.rowsOf(projected<N>(sum)));
}

// Makes `line` the product of r links from x along k, given that of r - 1.
template <int N> INLINE void extendLine(Cell link, GaugeLinks<N> line, GaugeLinks<N> U, Word r) {
  const Site x = link.x;
  const Direction k{link.index + 1};
  const Colour<N> last = U(moved(x, k, r - 1), k);
  line.rows.store(x, k.axis, r == 1 ? U.rowsOf(last) : line.rows(x, k.axis) * last);
}

// Makes `bracket` the path (t steps back in time, the line of r links from x, t steps forwards), given that
// for t - 1, and closes it with the line at x + t. A loop that touches an end is left out.
template <int N> INLINE Sums<1> closeLoop(Cell link, GaugeLinks<N> bracket, GaugeLinks<N> line, GaugeLinks<N> U, Word r, Word t) {
  const Site x = link.x;
  const Direction time{0}, k{link.index + 1};
  if (hasEnds(x) && x.time() + t >= upperEnd(x)) return {};
  const Site left = moved(x, time, t - 1), right = moved(left, k, r);
  const Colour<N> open = adj(U(left, time)) * (t == 1 ? line : bracket)(x, k) * U(right, time);
  bracket.rows.store(x, k.axis, U.rowsOf(open));
  return {{dot(line(left + time, k), open) / N}};
}

using PolyakovLoops = Field<Double, Complex<double>>;

// P = tr(product of the links along time) / N, for the sites of slice 0.
template <int N> INLINE void tracePolyakovLoop(Site x, PolyakovLoops P, GaugeLinks<N> U) {
  const Direction time{0};
  Colour<N> line = U(x, time);
  ROLLED for (Site y = x + time; y.time() != 0; y = y + time) line = line * U(y, time);
  P.store(x, (1.0 / N) * trace(line));
}

// Re P(x)* P(x + r k)
INLINE Sums<1> correlatePolyakovLoops(Cell link, PolyakovLoops P, Word r) {
  return {{dot(P(link.x), P(moved(link.x, {link.index + 1}, r)))}};
}
