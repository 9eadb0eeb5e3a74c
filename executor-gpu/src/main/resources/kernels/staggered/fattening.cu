// Fat[X]_mu = c1 X + c3 sum S_n X + c5 sum S_n S_r X + c7 sum S_n S_r S_s X + cL sum S_n S_n X, with
// the staple (S_n X)(x) = B_n(x) X_mu(x + n) B_n(x + mu)†. The signed directions n, r, s lie along
// the three axes a, b, c other than mu. With T_a = S_+a + S_-a the sum nests:
//   P_a = T_a X
//   E_n = c3 X / 2 + c5 (P_b + P_c) + c7 (T_b P_c + T_c P_b) + cL S_n X        for n = +-a
//   Fat[X] = c1 X + (c3 / 2) sum P_a + sum S_n E_n
// The fat link is Fat[B]. All kernels work on one axis mu.
#include "device/launch.cuh"
#include "staggered/links.cuh"

// Mirrors Smearing.java.
struct Smearing {
  double c1, c3, c5, c7, cL;
};

// P and E, for the three axes across mu. Mirrors Fattening.java.
struct Nest {
  Field<Double, Colour<3>, 9> field;

  // One matrix on each mu-link.
  struct Layer {
    Field<Double, Colour<3>, 9> field;
    int cell;

    INLINE Colour<3> operator()(const Site& x, Direction mu) const {
      const Colour<3> m = field(mu.sign > 0 ? x : x + mu, cell);
      if (mu.sign > 0) return m;
      return adj(m);
    }

    INLINE void store(const Site& x, const Colour<3>& m) const { field.store(x, cell, m); }
  };

  INLINE Layer P(int a) const { return {field, a}; }
  INLINE Layer E(int a, int sign) const { return {field, 3 + 2 * a + (sign < 0)}; }
};

INLINE Direction across(Direction mu, int a, int sign = +1) { return otherThan(mu, a + 1, sign); }

// out_n(x) along_mu(x + n) back_n(x + mu)†
template <class Out, class Along, class Back>
BULKY Colour<3> staple(const Out& out, const Along& along, const Back& back, const Site& x, Direction mu, Direction n) {
  return out(x, n) * along(x + n, mu) * adj(back(x + mu, n));
}

// The staples on both sides.
template <class Out, class Along, class Back>
INLINE Colour<3> staples(const Out& out, const Along& along, const Back& back, const Site& x, Direction mu, Direction n) {
  return staple(out, along, back, x, mu, n) + staple(out, along, back, x, mu, -n);
}

INLINE void firstStaples(Cell cell, Nest nest, Matrices B, Matrices X, Word axis) {
  const auto [x, a] = cell;
  const Direction mu{int(axis)};
  nest.P(a).store(x, staples(B, X, B, x, mu, across(mu, a)));
}

INLINE void deeperStaples(Cell cell, Nest nest, Matrices B, Matrices X, Word axis, const Smearing* smearing) {
  const auto [x, a] = cell;
  const Direction mu{int(axis)};
  const Smearing& k = smearing[x.chain];
  Colour<3> sum = (k.c3 / 2) * X(x, mu);
  ROLLED for (int turn = 1; turn <= 2; turn++) {
    const int b = (a + turn) % 3, c = 3 - a - b;
    addProduct(sum, k.c5, nest.P(b)(x, mu));
    UNROLL for (int sign = -1; sign <= 1; sign += 2) addProduct(sum, k.c7, staple(B, nest.P(c), B, x, mu, across(mu, b, sign)));
  }
  UNROLL for (int sign = -1; sign <= 1; sign += 2)
    nest.E(a, sign).store(x, k.cL == 0 ? sum : sum + k.cL * staple(B, X, B, x, mu, across(mu, a, sign)));
}

// out_mu += Fat[X]_mu
INLINE void addFat(Site x, Matrices out, Nest nest, Matrices B, Matrices X, Word axis, const Smearing* smearing) {
  const Direction mu{int(axis)};
  const Smearing& k = smearing[x.chain];
  Colour<3> sum = k.c1 * X(x, mu);
  ROLLED for (int a = 0; a < 3; a++) {
    addProduct(sum, k.c3 / 2, nest.P(a)(x, mu));
    UNROLL for (int sign = -1; sign <= 1; sign += 2) sum += staple(B, nest.E(a, sign), B, x, mu, across(mu, a, sign));
  }
  out.add(x, mu.axis, sum);
}

// The change of Re tr(Z† Fat[B]) is Re tr(Bbar† dB). As S_n† = S_-n, the link B_mu at the heart of
// the paths gets Fat[Z]. This adds the rest, for a link B_a on their sides: the staples across mu
// that join a part of the path to Z with a part of the path to B, in both orders.
INLINE void addSides(Cell cell, Matrices Bbar, Matrices B, Nest ofB, Matrices Z, Nest ofZ, Word axis, const Smearing* smearing) {
  const auto [x, a] = cell;
  const Direction mu{int(axis)}, side = across(mu, a);
  const int b = (a + 1) % 3, c = (a + 2) % 3;
  Colour<3> sum{};
  ROLLED for (int order = 0; order < 4; order++) {
    const Nest near = order % 2 ? ofB : ofZ, far = order % 2 ? ofZ : ofB;
    sum += staples(near.P(order < 2 ? b : c), B, far.P(order < 2 ? c : b), x, side, mu);
  }
  sum = smearing[x.chain].c7 * sum;
  ROLLED for (int order = 0; order < 2; order++) sum += staples(order ? B : Z, B, (order ? ofZ : ofB).E(a, +1), x, side, mu);
  ROLLED for (int order = 0; order < 2; order++) sum += staples((order ? ofZ : ofB).E(a, -1), B, order ? B : Z, x, side, mu);
  Bbar.add(x, side.axis, sum);
}

INLINE void clear(Cell link, Matrices X) { X.field.store(link.x, link.index, {}); }
