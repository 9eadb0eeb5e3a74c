// Spinors and gamma matrices. In 2 x 2 blocks, with the Pauli matrices s_k:
//   g_0 = [[0, -1], [-1, 0]],  g_k = [[0, -i s_k], [i s_k, 0]],  g5 = g_0 g_1 g_2 g_3 = diag(1, 1, -1, -1)
#include "lattice/field.cuh"

template <class R, int d> using Spinor = Array<Array<Complex<R>, d>, 4>;
template <class Precision, int d> using Spinors = Field<Precision, Spinor<typename Precision::Real, d>>;

// A product of gamma matrices has one entry in each row: i^power, in that column.
struct SpinMatrix {
  int column[4], power[4];
};

constexpr SpinMatrix gamma(int mu) {
  return mu == 0   ? SpinMatrix{{2, 3, 0, 1}, {2, 2, 2, 2}}
         : mu == 1 ? SpinMatrix{{3, 2, 1, 0}, {3, 3, 1, 1}}
         : mu == 2 ? SpinMatrix{{3, 2, 1, 0}, {2, 0, 0, 2}}
                   : SpinMatrix{{2, 3, 0, 1}, {3, 1, 1, 3}};
}

constexpr SpinMatrix gamma5() { return {{0, 1, 2, 3}, {0, 0, 2, 2}}; }

constexpr SpinMatrix operator*(SpinMatrix a, SpinMatrix b) {
  SpinMatrix product{};
  for (int s = 0; s < 4; s++) {
    product.column[s] = b.column[a.column[s]];
    product.power[s] = (a.power[s] + b.power[a.column[s]]) % 4;
  }
  return product;
}

template <class R, int d> INLINE Spinor<R, d> spinTimes(SpinMatrix g, const Spinor<R, d>& psi) {
  Spinor<R, d> product;
  UNROLL for (int s = 0; s < 4; s++) product[s] = timesI(psi[g.column[s]], g.power[s]);
  return product;
}
