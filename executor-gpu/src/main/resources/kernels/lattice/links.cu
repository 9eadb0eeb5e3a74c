// Links to and from the order of GaugeField.java, and back into the group.
#include "device/launch.cuh"
#include "lattice/links.cuh"
#include "lattice/random.cuh"

template <int N> INLINE void importSlice(Cell link, GaugeLinks<N> U, const Colour<N>* slice) {
  const auto [x, mu] = link;
  U.rows.store(x, mu, U.rowsOf(slice[4 * x.numberInSlice() + mu]));
}

template <int N> INLINE void exportSlice(Cell link, GaugeLinks<N> U, Colour<N>* slice) {
  const auto [x, mu] = link;
  slice[4 * x.numberInSlice() + mu] = U(x, {mu});
}

template <int N> INLINE void reunitarise(Cell link, GaugeLinks<N> U) {
  const auto [x, mu] = link;
  if (isDynamical(x, mu)) U.rows.store(x, mu, orthonormalised(U.rows(x, mu)));
}

// Orthonormalised Gaussian rows have the Haar distribution.
template <int N> INLINE void randomise(Cell link, GaugeLinks<N> U, RandomStream stream) {
  const auto [x, mu] = link;
  using Rows = typename GaugeLinks<N>::Rows;
  if (isDynamical(x, mu)) U.rows.store(x, mu, orthonormalised(stream.at(x.chain, x.number(), mu).gaussians<Rows>()));
}

template <class Precision, class Rep> INLINE void represent(Cell link, Links<Precision, Rep> R, GaugeLinks<Rep::N> U) {
  const auto [x, mu] = link;
  R.rows.store(x, mu, R.rowsOf(as<typename Links<Precision, Rep>::Link>(Rep::of(U(x, {mu})))));
}
