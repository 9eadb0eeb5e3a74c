// Pi = i p^a T^a on each dynamical link, and exactly 0 on all others.
#include "device/launch.cuh"
#include "lattice/links.cuh"
#include "lattice/random.cuh"

// Every p^a has variance 1.
template <int N> INLINE void drawMomenta(Cell link, Momenta<N> P, RandomStream stream) {
  const auto [x, mu] = link;
  if (isDynamical(x, mu)) P.store(x, mu, sqrt(2.0) * stream.at(x.chain, x.number(), mu).gaussians<Algebra<N>>());
}

// K = (1/2) sum of (p^a)^2
template <int N> INLINE Sums<1> kineticEnergy(Cell link, Momenta<N> P) { return {{norm2(P(link.x, link.index)) / 2}}; }

// U = exp(eps Pi) U
template <int N> INLINE void drift(Cell link, GaugeLinks<N> U, Momenta<N> P, double eps) {
  const auto [x, mu] = link;
  if (!isDynamical(x, mu)) return;
  const Colour<N> u = U(x, {mu});
  U.rows.store(x, mu, U.rowsOf(exponential<N>(eps * P(x, mu))) * u);
}
