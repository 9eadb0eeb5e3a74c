// Planar Wilson loops with APE-smeared spatial sides, and correlators of Polyakov loops.
#include "device/launch.cuh"
#include "gauge/twist.cuh"
#include "measure/polar.cuh"

INLINE Site moved(Site x, Direction mu, Word steps) {
  ROLLED for (int step = 0; step < steps; step++) x = x + mu;
  return x;
}

// next_k = the projection of (1 - alpha) U_k + (alpha / 4) (its four spatial staples)
template <class G, int twist> INLINE void smear(Cell link, GaugeLinks<G> next, LoopLinks<G, twist> U, double alpha) {
  const Site x = link.x;
  const Direction k{link.index + 1};
  GaugeMatrix<G> sum = (1 - alpha) * U(x, k);
  ROLLED for (int staple = 0; staple < 4; staple++) {
    const Direction j{(k.axis + staple / 2) % 3 + 1, staple % 2 ? -1 : +1};
    addProduct(sum, alpha / 4, path(U, x, j, k, -j));
  }
  next.rows.store(x, k.axis, U.rowsOf(projected<G>(sum, U(x, k))));
}

// Makes `line` the product of r links from x along k, given that of r - 1.
template <class G> INLINE void extendLine(Cell link, GaugeLinks<G> line, GaugeLinks<G> U, Word r) {
  const Site x = link.x;
  const Direction k{link.index + 1};
  const GaugeMatrix<G> last = U(moved(x, k, r - 1), k);
  line.rows.store(x, k.axis, r == 1 ? U.rowsOf(last) : line.rows(x, k.axis) * last);
}

// Makes `bracket` the path (t steps back in time, the line of r links from x, t steps forwards), given that
// for t - 1, and closes it with the line at x + t. A loop that touches an end is left out.
template <class G> INLINE Sums<1> closeLoop(Cell link, GaugeLinks<G> bracket, GaugeLinks<G> line, GaugeLinks<G> U, Word r, Word t) {
  const Site x = link.x;
  const Direction time{0}, k{link.index + 1};
  if (hasEnds(x) && x.time() + t >= upperEnd(x)) return {};
  const Site left = moved(x, time, t - 1), right = moved(left, k, r);
  const GaugeMatrix<G> open = adj(U(left, time)) * (t == 1 ? line : bracket)(x, k) * U(right, time);
  bracket.rows.store(x, k.axis, U.rowsOf(open));
  return {{dot(line(left + time, k), open) / G::N}};
}

using PolyakovLoops = Field<Double, Complex<double>>;

// P = tr(product of the links along time) / N, for the sites of slice 0.
template <class G> INLINE void tracePolyakovLoop(Site x, PolyakovLoops P, GaugeLinks<G> U) {
  const Direction time{0};
  GaugeMatrix<G> line = U(x, time);
  ROLLED for (Site y = x + time; y.time() != 0; y = y + time) line = line * U(y, time);
  P.store(x, (1.0 / G::N) * Complex<double>{real(trace(line)), imaginary(trace(line))});
}

// Re P(x)* P(x + r k). As a sum of two products, NVRTC would fuse another one in slabs.
INLINE Sums<1> correlatePolyakovLoops(Cell link, PolyakovLoops P, Word r) {
  Complex<double> product{};
  addProduct(product, conj(P(link.x)), P(moved(link.x, {link.index + 1}, r)));
  return {{product.re}};
}
