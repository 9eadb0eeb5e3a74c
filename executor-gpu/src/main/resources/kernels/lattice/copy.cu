#include "device/launch.cuh"
#include "lattice/field.cuh"

// Copies the reals of a field, rounding them to the target's precision.
template <class To, class From, int reals, int slots>
INLINE void copyField(Slot slot, Field<To, Array<typename To::Real, reals>, slots> to,
                      Field<From, Array<typename From::Real, reals>, slots> from) {
  const auto [x, index] = slot;
  const auto value = from(x, index);
  Array<typename To::Real, reals> rounded;
  UNROLL_UP_TO(144, reals) for (int k = 0; k < reals; k++) rounded[k] = value[k];
  to.store(x, index, rounded);
}
