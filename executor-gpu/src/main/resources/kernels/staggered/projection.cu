// W = V (V† V)^(-1/2), in U(3), and its derivative.
#include "device/launch.cuh"
#include "staggered/links.cuh"

// V = left† diag(h) right, with unitary factors.
struct SingularValues {
  Colour<3> left, right;
  Array<double, 3> h;
};

INLINE void rotateRows(Colour<3>& m, int i, int j, double cosine, Complex<double> sine) {
  const auto first = m[i];
  m[i] = cosine * first - conj(sine) * m[j];
  m[j] = cosine * m[j] + sine * first;
}

// One-sided Jacobi (Hestenes): rotates pairs of rows until all are orthogonal. It never forms V† V,
// so the factors are unitary to rounding however small or close the singular values are.
BULKY SingularValues decomposed(Colour<3> rows) {
  constexpr int mostSweeps = 16;      // convergence is quadratic, and takes about four
  constexpr double rounding = 1e-30;  // of the squared cosine between two rows
  SingularValues v{identity<Complex<double>, 3>()};
  bool rotated = true;
  ROLLED for (int sweep = 0; sweep < mostSweeps && rotated; sweep++) {
    rotated = false;
    EACH(i, 3) {
      const int j = (i + 1) % 3;
      const double first = norm2(rows[i]), second = norm2(rows[j]), gap = (second - first) / 2;
      const Complex<double> overlap = inner(rows[i], rows[j]);
      if (!(norm2(overlap) > rounding * first * second)) continue;
      const double root = sqrt(gap * gap + norm2(overlap));
      const Complex<double> tangent = (1 / (gap < 0 ? gap - root : gap + root)) * overlap;
      const double cosine = 1 / sqrt(1 + norm2(tangent));
      rotateRows(rows, i, j, cosine, cosine * tangent);
      rotateRows(v.left, i, j, cosine, cosine * tangent);
      rotated = true;
    }
  }
  EACH(i, 3) {
    v.h[i] = sqrt(norm2(rows[i]));
    v.right[i] = (1 / v.h[i]) * rows[i];
  }
  return v;
}

INLINE void project(Cell link, Matrices W, Matrices V) {
  const auto [x, mu] = link;
  const SingularValues v = decomposed(V(x, {mu}));
  W.field.store(x, mu, adj(v.left) * v.right);
}

// Turns Wbar into Vbar. Between the singular vectors, Vbar_ij = (Wbar_ij - conj Wbar_ji) / (h_i + h_j).
// Where some h^2 is below `filter`, it is the derivative of V (V† V + filter)^(-1/2) instead.
INLINE void pullBackProjection(Cell link, Matrices bar, Matrices V, double filter) {
  const auto [x, mu] = link;
  const SingularValues v = decomposed(V(x, {mu}));
  double delta = 0;
  EACH(i, 3) if (v.h[i] * v.h[i] < filter) delta = filter;
  Array<double, 3> k;
  EACH(i, 3) k[i] = sqrt(v.h[i] * v.h[i] + delta);
  const Colour<3> w = v.left * bar(x, {mu}) * adj(v.right);
  Colour<3> result;
  EACH(i, 3) EACH(j, 3)
    result[i][j] = (1 / (k[i] * k[j] * (k[i] + k[j]))) * ((delta + k[i] * k[j]) * w[i][j] - (v.h[i] * v.h[j]) * conj(w[j][i]));
  bar.field.store(x, mu, adj(v.left) * result * v.right);
}
