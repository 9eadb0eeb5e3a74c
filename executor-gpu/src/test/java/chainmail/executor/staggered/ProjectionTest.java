package chainmail.executor.staggered;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import chainmail.executor.TestDevice;
import chainmail.executor.lattice.Argument;
import chainmail.executor.lattice.Batch;
import chainmail.executor.lattice.Buffer;
import chainmail.executor.lattice.Code;
import chainmail.executor.lattice.Cost;
import chainmail.executor.lattice.Field;
import chainmail.executor.lattice.Kernel;
import chainmail.io.study.Theory;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.complex.Complex;
import org.hipparchus.linear.FieldMatrix;
import org.hipparchus.linear.MatrixUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** On links V = A diag(h) E† with random unitary A and E, whose projection is A E†. */
class ProjectionTest {
  private static final int LINKS = 64;

  private final Random random = new Random(7);
  private final Batch batch =
      new Batch(
          TestDevice.get(),
          List.of(Theory.parse("colours = 3, beta = 6, lattice { t = 2, x = 2, y = 2, z = 2 }")));
  private final Projection projection = new Projection(batch);
  private final Field first = LinkMatrices.allocate(batch);
  private final Field second = LinkMatrices.allocate(batch);
  private final Buffer list = batch.buffer(144L * LINKS);
  private final Kernel exchange =
      batch.kernel(
          Code.of("test/matrices.cu", "exchangeMatrices"), LinkMatrices.links(batch), Cost.NONE);
  private final List<FieldMatrix<Complex>> a = each(n -> n == 0 ? diagonal(1, 1, 1) : unitary());
  private final List<FieldMatrix<Complex>> e = each(n -> n <= 1 ? diagonal(1, 1, 1) : unitary());
  private final List<FieldMatrix<Complex>> bar = each(n -> gaussian());

  /** Singular values, the smallest last. */
  static Stream<double[]> spectra() {
    return Stream.of(
        new double[] {0.9, 0.5, 0.2},
        new double[] {0.7, 0.7, 0.7},
        new double[] {0.7 + 2e-9, 0.7 + 1e-9, 0.7},
        new double[] {0.7, 0.7, 0.1},
        new double[] {0.7, 0.0072, 0.0072},
        new double[] {0.7, 0.3, 0.007},
        new double[] {0.7, 0.7, 1e-6},
        new double[] {0.7, 1e-6, 1e-6});
  }

  static Stream<double[]> spectraDownToRounding() {
    return Stream.concat(
        spectra(), Stream.of(new double[] {1, 0.5, 1e-13}, new double[] {1, 1e-11, 1e-12}));
  }

  @AfterEach
  void free() {
    batch.close();
  }

  /** The rounding of V alone moves W by about 1e-16 / h. */
  @ParameterizedTest
  @MethodSource("spectraDownToRounding")
  void projectionIsUnitaryAndAsAccurateAsItsInput(double[] h) {
    List<FieldMatrix<Complex>> w = projected(each(n -> link(n, h)));
    for (int n = 0; n < LINKS; n++) {
      assertThat(norm(adjoint(w.get(n)).multiply(w.get(n)).subtract(diagonal(1, 1, 1))))
          .isLessThan(1e-14);
      assertThat(norm(w.get(n).subtract(a.get(n).multiply(adjoint(e.get(n))))))
          .isLessThan(1e-14 / h[2]);
    }
  }

  @ParameterizedTest
  @MethodSource("spectra")
  void unfilteredDerivativeIsTheSlopeOfTheProjection(double[] h) {
    List<FieldMatrix<Complex>> direction = each(n -> gaussian());
    DoubleUnaryOperator action =
        t ->
            dot(
                bar,
                projected(
                    each(n -> link(n, h).add(direction.get(n).scalarMultiply(new Complex(t))))));
    double step = 2e-4 * h[2];
    double slope =
        (8 * (action.applyAsDouble(step) - action.applyAsDouble(-step))
                - action.applyAsDouble(2 * step)
                + action.applyAsDouble(-2 * step))
            / (12 * step);
    assertThat(dot(pulledBack(h, 0), direction)).isCloseTo(slope, within(1e-10 / (h[2] * h[2])));
  }

  /**
   * Vbar = Wbar E diag(1/k) E† + V (B + B†), where B = E [K o (E† V† Wbar E)] E†, K_ij = -1 / (k_i
   * k_j (k_i + k_j)) and k^2 = h^2 + delta.
   */
  @ParameterizedTest
  @MethodSource("spectraDownToRounding")
  void filterShiftsAllEigenvaluesOfALinkWithASmallOne(double[] h) {
    double delta = h[2] * h[2] < 5e-5 ? 5e-5 : 0;
    double[] k = Arrays.stream(h).map(value -> Math.sqrt(value * value + delta)).toArray();
    List<FieldMatrix<Complex>> computed = pulledBack(h, Projection.FILTER);
    for (int n = 0; n < LINKS; n++) {
      FieldMatrix<Complex> v = link(n, h);
      FieldMatrix<Complex> barE = bar.get(n).multiply(e.get(n));
      FieldMatrix<Complex> inner = adjoint(v.multiply(e.get(n))).multiply(barE);
      for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
          inner.multiplyEntry(i, j, new Complex(-1 / (k[i] * k[j] * (k[i] + k[j]))));
        }
      }
      FieldMatrix<Complex> expected =
          barE.multiply(diagonal(1 / k[0], 1 / k[1], 1 / k[2]))
              .add(v.multiply(e.get(n)).multiply(inner.add(adjoint(inner))))
              .multiply(adjoint(e.get(n)));
      assertThat(norm(computed.get(n).subtract(expected))).isLessThan(1e-10 * norm(expected));
    }
  }

  private FieldMatrix<Complex> link(int n, double[] h) {
    return a.get(n).multiply(diagonal(h)).multiply(adjoint(e.get(n)));
  }

  private List<FieldMatrix<Complex>> projected(List<FieldMatrix<Complex>> v) {
    upload(first, v);
    projection.project(second, first);
    return download(second);
  }

  private List<FieldMatrix<Complex>> pulledBack(double[] h, double filter) {
    upload(first, each(n -> link(n, h)));
    upload(second, bar);
    projection.pullBack(second, first, filter);
    return download(second);
  }

  private void upload(Field field, List<FieldMatrix<Complex>> matrices) {
    list.write(
        bytes ->
            matrices.stream()
                .flatMap(m -> Arrays.stream(m.getData()).flatMap(Arrays::stream))
                .forEach(z -> bytes.putDouble(z.getReal()).putDouble(z.getImaginary())));
    exchange.launch(field, list, Argument.word(1));
  }

  private List<FieldMatrix<Complex>> download(Field field) {
    exchange.launch(field, list, Argument.word(0));
    double[] v = list.readDoubles(18 * LINKS);
    return each(n -> matrix(k -> new Complex(v[18 * n + 2 * k], v[18 * n + 2 * k + 1])));
  }

  /** A phase times three reflections. */
  private FieldMatrix<Complex> unitary() {
    FieldMatrix<Complex> product = diagonal(1, 1, 1).scalarMultiply(new Complex(0.6, 0.8));
    for (int reflection = 0; reflection < 3; reflection++) {
      FieldMatrix<Complex> axis = gaussian().getColumnMatrix(0);
      Complex scale = new Complex(-2 / Math.pow(norm(axis), 2));
      product = product.add(product.multiply(axis).multiply(adjoint(axis)).scalarMultiply(scale));
    }
    return product;
  }

  private FieldMatrix<Complex> gaussian() {
    return matrix(k -> new Complex(random.nextGaussian(), random.nextGaussian()));
  }

  private static FieldMatrix<Complex> diagonal(double... values) {
    return matrix(k -> new Complex(k % 4 == 0 ? values[k / 4] : 0));
  }

  private static FieldMatrix<Complex> matrix(IntFunction<Complex> entryByRows) {
    Complex[][] rows = new Complex[3][3];
    for (int k = 0; k < 9; k++) {
      rows[k / 3][k % 3] = entryByRows.apply(k);
    }
    return MatrixUtils.createFieldMatrix(rows);
  }

  private static List<FieldMatrix<Complex>> each(IntFunction<FieldMatrix<Complex>> ofLink) {
    return IntStream.range(0, LINKS).mapToObj(ofLink).toList();
  }

  private static FieldMatrix<Complex> adjoint(FieldMatrix<Complex> m) {
    return m.transpose().map(Complex::conjugate);
  }

  private static double norm(FieldMatrix<Complex> m) {
    return Math.sqrt(adjoint(m).multiply(m).getTrace().getReal());
  }

  private static double dot(List<FieldMatrix<Complex>> x, List<FieldMatrix<Complex>> y) {
    return IntStream.range(0, LINKS)
        .mapToDouble(n -> adjoint(x.get(n)).multiply(y.get(n)).getTrace().getReal())
        .sum();
  }
}
