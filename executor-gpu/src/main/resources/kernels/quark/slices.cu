// The residual of a propagator, time slice by time slice.
#include "device/launch.cuh"
#include "lattice/field.cuh"

template <int n> using Vectors = Field<Double, Array<Complex<double>, n>>;

// Turns r from D psi into eta - D psi. Sums the squares of r, psi and eta, magnified so that they cannot underflow.
template <int n> INLINE Sums<3> residualOfSlices(Site x, Vectors<n> r, Vectors<n> psi, Vectors<n> eta, double magnification) {
  const auto source = eta(x);
  const auto residual = source - r(x);
  r.store(x, residual);
  return {{norm2(magnification * residual), norm2(magnification * psi(x)), norm2(magnification * source)}};
}

// Multiplies r by a weight for each chain and stored slice.
template <int n> INLINE void weighSlices(Site x, Vectors<n> r, const double* weights) {
  r.store(x, weights[Word(x.chain) * x.lattice.extent[0] + x.time()] * r(x));
}
