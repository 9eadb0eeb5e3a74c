package chainmail.executor.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import chainmail.executor.Rig;
import chainmail.io.study.Extents;
import chainmail.io.study.Theory;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.hipparchus.complex.Complex;
import org.hipparchus.complex.ComplexField;
import org.hipparchus.linear.FieldMatrix;
import org.hipparchus.linear.MatrixUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against products of links in plain Java. */
class WilsonLoopsTest {
  private static final Extents LATTICE = new Extents(6, 4, 4, 6);

  /** U_mu(x), with x = (t, x, y, z) taken around the lattice. */
  private interface Link {
    FieldMatrix<Complex> at(int[] x, int mu);
  }

  @ParameterizedTest
  @CsvSource({"periodic, 0, 0, 6", "periodic, 2, 0, 6", "open, 1, 1, 3"})
  void loopsAreProductsOfSmearedLinks(String boundary, int apeSteps, int firstSlice, int endSlice) {
    try (Rig rig = new Rig(theory(boundary))) {
      Link links = linksOf(rig);
      for (int i = 0; i < apeSteps; i++) {
        links = smeared(links, 0.4);
      }
      Link u = links;
      double expected =
          mean(
              firstSlice,
              endSlice,
              (x, k) ->
                  path(u, x, k + 1, k + 1, k + 1, 1, 1, -k - 1, -k - 1, -k - 1, -1, -1)
                          .getTrace()
                          .getReal()
                      / 2);
      Observed loops =
          Observed.on(
              rig, "kind = wilson-loops, r_max = 3, ape_alpha = 0.4, ape_steps = " + apeSteps);
      assertThat(loops.of("wilson_loop").at(2).values()[2]).isCloseTo(expected, within(1e-13));
    }
  }

  @Test
  void polyakovLoopsAreCorrelated() {
    try (Rig rig = new Rig(theory("periodic"))) {
      Link u = linksOf(rig);
      ToDoubleFunction<int[]> loop = x -> path(u, x, 1, 1, 1, 1, 1, 1).getTrace().getReal() / 2;
      double[] expected =
          IntStream.of(1, 2)
              .mapToDouble(
                  r ->
                      mean(
                          0,
                          1,
                          (x, k) -> loop.applyAsDouble(x) * loop.applyAsDouble(moved(x, k, r))))
              .toArray();
      assertThat(Observed.on(rig, "kind = wilson-loops").of("polyakov_correlator").values())
          .containsExactly(expected, within(1e-13));
    }
  }

  private static Theory theory(String boundary) {
    return Theory.parse(
        "colours = 2, beta = 2, lattice = " + LATTICE + ", boundary.time = " + boundary);
  }

  private static Link linksOf(Rig rig) {
    double[] values = rig.linkValues();
    return (x, mu) -> {
      FieldMatrix<Complex> u = MatrixUtils.createFieldMatrix(ComplexField.getInstance(), 2, 2);
      for (int k = 0; k < 4; k++) {
        int at = 2 * (4 * (4 * number(x) + mu) + k);
        u.setEntry(k / 2, k % 2, new Complex(values[at], values[at + 1]));
      }
      return u;
    };
  }

  /** A sum of SU(2) matrices is a multiple of one. */
  private static Link smeared(Link u, double alpha) {
    Map<Integer, FieldMatrix<Complex>> known = new HashMap<>();
    return (x, k) ->
        k == 0
            ? u.at(x, 0)
            : known.computeIfAbsent(
                4 * number(x) + k,
                key -> {
                  FieldMatrix<Complex> sum = u.at(x, k).scalarMultiply(new Complex(1 - alpha));
                  for (int step : new int[] {2, 3, 4, -2, -3, -4}) {
                    if (Math.abs(step) != k + 1) {
                      sum =
                          sum.add(
                              path(u, x, step, k + 1, -step)
                                  .scalarMultiply(new Complex(alpha / 4)));
                    }
                  }
                  return sum.scalarMultiply(
                      new Complex(
                          1 / Math.hypot(sum.getEntry(0, 0).norm(), sum.getEntry(0, 1).norm())));
                });
  }

  /** A step is +-(mu + 1). */
  private static FieldMatrix<Complex> path(Link u, int[] start, int... steps) {
    FieldMatrix<Complex> product =
        MatrixUtils.createFieldIdentityMatrix(ComplexField.getInstance(), 2);
    int[] x = start;
    for (int step : steps) {
      int mu = Math.abs(step) - 1;
      int[] next = moved(x, mu, Integer.signum(step));
      product =
          product.multiply(
              step > 0 ? u.at(x, mu) : u.at(next, mu).transpose().map(Complex::conjugate));
      x = next;
    }
    return product;
  }

  private static int[] moved(int[] x, int mu, int distance) {
    int[] y = x.clone();
    y[mu] = Math.floorMod(x[mu] + distance, LATTICE.along(mu));
    return y;
  }

  private static int number(int[] x) {
    return ((x[0] * 4 + x[1]) * 4 + x[2]) * 6 + x[3];
  }

  /** Over the sites of some slices, and the spatial axes. */
  private static double mean(
      int firstSlice, int endSlice, BiFunction<int[], Integer, Double> term) {
    return IntStream.range(3 * 96 * firstSlice, 3 * 96 * endSlice)
        .mapToDouble(
            i -> term.apply(new int[] {i / 288, i / 72 % 4, i / 18 % 4, i / 3 % 6}, i % 3 + 1))
        .average()
        .orElseThrow();
  }
}
