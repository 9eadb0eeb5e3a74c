// M = A5 + Hop B, from Wilson's hop at each slice and the matrices of fifth.cuh. Mirrors WallStencil.java.
#include "domainwall/fifth.cuh"
#include "domainwall/staged.cuh"

#define FULL_BLOCKS true  // the threads of a site wait for each other

// One half of a field. Left to each neighbour, this choice becomes eight branches, across which no load moves.
template <class Quarks> INLINE Quarks onParity(Quarks psi, int parity) {
  char* const half = parity ? psi.odd : psi.even;
  return {half, half};
}

// F Hop or F Hop†, with a matrix F along s.
template <class Precision, class L, int slices> struct WallHop {
  using Real = typename Precision::Real;
  using Quarks = Spinors<Precision, L::d>;
  static constexpr int Ls = slices, d = L::d;

  L U;
  const WilsonCouplings<Uniform<Real>>* couplings;
  const WallMatrix<Uniform<Real>>* after;

  INLINE Spinor<Real, d> withoutF(const Site& place, const Quarks& psi, int s) const {
    return hopInSlice<Ls>(U, beside(U, couplings[place.chain]), onParity(psi, 1 - place.parity), place, s);
  }

  INLINE Spinor<Real, d> operator()(const Site& place, const Quarks& psi) const {
    return after[place.chain].template times<Ls, d>(sliceOf<Ls>(place), [&](int s) { return withoutF(place, psi, s); });
  }
};

// (p + q L) in + F Hop other, in the form that solvers take. `other` lives on the other parity.
// Unless it `mixes`, F is 1, which spares a branch and its shared memory.
template <class Hop, bool mixes> struct WallStencil {
  using Quarks = typename Hop::Quarks;

  Hop hopTerm;
  const WallMatrix<Uniform<typename Hop::Real>>* siteTerm;
  Quarks in, other;

  INLINE typename Quarks::Value operator()(const Site& place) const {
    typename Quarks::Value sum = mixes ? hopTerm(place, other) : hopTerm.withoutF(place, other, sliceOf<Hop::Ls>(place));
    siteTerm[place.chain].template addTimes<Hop::Ls, Hop::d>(sum, in, place);
    return sum;
  }
};

// For cg.cu. Only the sum over the sites needs double precision.
template <class Hop, bool mixes, class V> INLINE Number siteDot(const WallStencil<Hop, mixes>&, const V& a, const V& b) {
  typename Hop::Real sum{};
  UNROLL for (int spin = 0; spin < 4; spin++) EACH(i, Hop::d) sum = sum + a[spin][i].re * b[spin][i].re + a[spin][i].im * b[spin][i].im;
  return widened(sum);
}
