// The Wilson flow dW/dt = Z(W) W, and the densities that are measured along it.
#include "device/launch.cuh"
#include "gauge/staples.cuh"

// One Runge-Kutta stage: X = keep X + eps Z(W), then next = exp(X) W. Z = -TA(Omega) of the plaquette
// action with tree-level weights, twice that for a link in an open end, and 0 for a fixed link.
template <int N>
INLINE void flowStage(Cell link, GaugeLinks<N> next, GaugeLinks<N> W, Momenta<N> X, double keep, double eps, Word isLast) {
  const auto [x, mu] = link;
  if (!isDynamical(x, mu)) return next.rows.store(x, mu, W.rows(x, mu));
  const Colour<N> sum = staples<Loops::plaquettes>(W, x, {mu}, GaugeCouplings{1, 1, 0, 0, {}});
  const double weight = mu != 0 && isEnd(x, x.time()) ? 2 : 1;
  Algebra<N> exponent = (-eps * weight) * algebraPart<N>(W(x, {mu}) * sum);
  if (keep != 0) addProduct(exponent, keep, X(x, mu));
  if (!isLast) X.store(x, mu, exponent);
  const auto rotation = W.rowsOf(exponential<N>(exponent));
  next.rows.store(x, mu, rotation * W(x, {mu}));
}

// For the electric plane (0, k) and its dual (i, j): w (1 - Re tr U_p / N) of each, -tr G G of each,
// and the charge -tr(G_0k G_ij) / (4 pi^2). With G = TA(Q) / 4 = i g^a T^a, -tr G G' = g^a g'^a / 2.
template <int N> INLINE Sums<5> flowDensities(Cell pair, GaugeLinks<N> W) {
  const auto [x, k] = pair;
  Array<double, 2> deficit;
  Array<Algebra<N>, 2> g{};
  UNROLL for (int magnetic = 0; magnetic < 2; magnetic++) {
    const Direction mu{magnetic ? (k + 1) % 3 + 1 : 0}, nu{magnetic ? (k + 2) % 3 + 1 : k + 1};
    deficit[magnetic] = LoopWeights{}.ofPlaquette(x, timeSpan(x, mu, nu)) * (1 - trace(path(W, x, mu, nu, -mu, -nu)).re / N);
    if (!isEnd(x, x.time())) g[magnetic] = 0.25 * algebraPart<N>(cloverLeaves(W, x, mu, nu));
  }
  return {{deficit[0], deficit[1], norm2(g[0]) / 2, norm2(g[1]) / 2, dot(g[0], g[1]) / (8 * pi * pi)}};
}
