#include "device/launch.cuh"
#include "staggered/links.cuh"

// Link number n gets matrix n of the list, or gives it.
INLINE void exchangeMatrices(Cell link, Matrices X, Colour<3>* list, Word toField) {
  const auto [x, mu] = link;
  if (toField) X.field.store(x, mu, list[4 * x.number() + mu]);
  else list[4 * x.number() + mu] = X(x, {mu});
}
