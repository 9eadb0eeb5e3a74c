// Representations of a Group. Mirrors Rep.java. Each gives the d x d matrix R(U), of which Storage says what to keep,
// and pullBack(W): the N x N matrix M with Re tr(omega M) = Re tr(omega_R W), where R((1 + omega) U) = (1 + omega_R) R(U).
// Those that can be large also give one row of R(U), and pullBack of W = a b^T, so that no d x d matrix is needed.
#include "lattice/group.cuh"

template <class G> struct Fundamental {
  static constexpr int N = G::N, d = N;
  using Group = G;
  using Storage = G;
  template <class R> using Element = typename G::template Element<R>;

  static INLINE GaugeMatrix<G> of(const GaugeMatrix<G>& u) { return u; }
  template <class E> static INLINE GaugeMatrix<G> pullBack(const Matrix<E, N>& w) { return withEntriesOf<G>(w); }
};

// R_ab = 2 tr(e_a† U e_b U†), on the span of a basis. It is real, and lies in SO(d).
template <class G, class Basis> struct Conjugation {
  static constexpr int N = G::N, d = Basis::count;
  using Group = G;
  using Storage = Either<isSU<G>, FirstRows<d>, SO<d>>;
  template <class R> using Element = R;

  static INLINE GaugeMatrix<G> generator(int a) {
    Array<Number, d> unit;
    EACH(b, d) unit[b] = a == b;
    return Basis::combine(unit);
  }

  static INLINE Array<Number, d> row(const GaugeMatrix<G>& u, int a) { return 2.0 * Basis::traces(adj(u) * generator(a) * u); }

  static BULKY Matrix<Number, d> of(const GaugeMatrix<G>& u) {
    Matrix<Number, d> r;
    ROLLED for (int a = 0; a < d; a++) r[a] = row(u, a);
    return r;
  }

  // The bases of Sp and SO repeat their entries. Inlined, NVRTC would share and fuse those products otherwise in slabs.
  template <class E> static INLINE GaugeMatrix<G> pullBack(const Matrix<E, d>& w) {
    if constexpr (onGpu && !isSU<G>) return commutatorsByCall(w);
    else return commutators(w);
  }

  template <class E> static __attribute__((noinline)) GaugeMatrix<G> commutatorsByCall(Matrix<E, d> w) { return commutators(w); }

  // M = 2 sum over a and b of Re W_ba [e_b, e_a†]
  template <class E> static BULKY GaugeMatrix<G> commutators(const Matrix<E, d>& w) {
    GaugeMatrix<G> g{};
    ROLLED for (int b = 0; b < d; b++) {
      Array<Number, d> row;
      EACH(a, d) row[a] = (Basis::isSkew ? -2 : 2) * real(w[b][a]);
      const GaugeMatrix<G> product = generator(b) * Basis::combine(row);
      g += product - adj(product);
    }
    return g;
  }

  template <class E> static INLINE GaugeMatrix<G> pullBack(Array<E, d> a, Array<E, d> b) {
    GaugeMatrix<G> product{};
    UNROLL for (int part = 0; part < realsIn<E>; part++) {  // Re W = Re a Re b^T - Im a Im b^T
      Array<Number, d> left, right;
      EACH(i, d) left[i] = realAt(a[i], part), right[i] = realAt(b[i], part);
      addProduct(product, Basis::isSkew == (part == 0) ? -2.0 : 2.0, Basis::combine(left) * Basis::combine(right));
    }
    return product - adj(product);
  }
};

// Of SU(N): R_ab = tr(e_a† U e_b U^T) with e = (E_ij + sign E_ji) / sqrt(2) for i < j, and E_ii if symmetric.
template <class G, int sign> struct TwoIndex {
  static constexpr int N = G::N, d = N * (N + sign) / 2;
  using Group = G;
  using Storage = FirstRows<d>;
  template <class R> using Element = Complex<R>;

  // Calls body(a, i, j, weight) for each e_a = weight (E_ij + sign E_ji).
  template <class Body> static INLINE void forEachBasis(Body body) {
    int a = 0;
    UNROLL_UP_TO(IN_PLACE ? 6 : 4, N) for (int j = 0; j < N; j++)
      UNROLL_UP_TO(IN_PLACE ? 6 : 4, N) for (int i = 0; i < N; i++)
        if (i < j || (i == j && sign > 0)) body(a++, i, j, i == j ? 0.5 : 0.70710678118654752440);
  }

  static BULKY Matrix<Complex<Number>, d> of(const Colour<N>& u) {
    Matrix<Complex<Number>, d> r;
    forEachBasis([&](int a, int i, int j, double wa) { setRow(r[a], u[i], u[j], wa); });
    return r;
  }

  static INLINE Array<Complex<Number>, d> row(const Colour<N>& u, int wanted) {
    Array<Complex<Number>, N> ui, uj;
    double weight;
    forEachBasis([&](int a, int i, int j, double wa) {
      if (a == wanted) ui = u[i], uj = u[j], weight = wa;
    });
    Array<Complex<Number>, d> r;
    setRow(r, ui, uj, weight);
    return r;
  }

  template <class Row> static INLINE void setRow(Array<Complex<Number>, d>& r, const Row& ui, const Row& uj, double wa) {
    forEachBasis([&](int b, int k, int l, double wb) { r[b] = (2 * wa * wb) * (ui[k] * uj[l] + sign * (ui[l] * uj[k])); });
  }

  // The sum of v_a e_a
  static INLINE Colour<N> tensor(const Array<Complex<Number>, d>& v) {
    Colour<N> t{};
    forEachBasis([&](int a, int i, int j, double wa) { t[i][j] += wa * v[a], t[j][i] += (sign * wa) * v[a]; });
    return t;
  }

  static INLINE Colour<N> pullBack(const Array<Complex<Number>, d>& a, const Array<Complex<Number>, d>& b) {
    return (2.0 * sign) * (tensor(a) * tensor(b));
  }

  // M = 2 sum over a and b of W_ba e_b e_a†
  static BULKY Colour<N> pullBack(const Matrix<Complex<Number>, d>& w) {
    Colour<N> g{};
    forEachBasis([&](int a, int i, int j, double wa) {
      forEachBasis([&](int b, int k, int l, double wb) {
        const Complex<Number> term = (2 * wa * wb) * w[b][a];
        if (l == j) g[k][i] += term;
        if (k == i) g[l][j] += term;
        if (l == i) g[k][j] += sign * term;
        if (k == j) g[l][i] += sign * term;
      });
    });
    return g;
  }
};

template <class G> using Adjoint = Conjugation<G, typename G::Generators>;

// Of Sp and SO, one is the adjoint. The other lacks its singlet, J or 1.
template <class G, int sign>
using TwoIndexOf = Either<isSU<G>, TwoIndex<G, sign>, Conjugation<G, Either<isReal<G>, RealBasis<G::N, sign>, SymplecticBasis<G::N / 2, -sign>>>>;
template <class G> using Symmetric = TwoIndexOf<G, +1>;
template <class G> using Antisymmetric = TwoIndexOf<G, -1>;
