package chainmail.executor;

import chainmail.io.field.MemoryField;
import chainmail.io.study.Extents;
import chainmail.io.study.Theory;
import chainmail.io.study.TimeBoundary;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.hipparchus.complex.Complex;
import org.hipparchus.complex.ComplexField;
import org.hipparchus.linear.FieldMatrix;
import org.hipparchus.linear.MatrixUtils;

/** U_mu(x) -> g(x) U_mu(x) g(x + mu)†, in plain Java. */
public final class GaugeTransformation {
  private GaugeTransformation() {}

  /** Applies a random g(x), which is 1 on SF ends, to the rig's links. */
  public static void apply(Rig rig) {
    Theory theory = rig.batch.representative();
    int n = theory.colours();
    Extents extents = theory.storedExtents();
    int volume = (int) extents.volume();
    double[] links = rig.linkValues();
    List<FieldMatrix<Complex>> g = new ArrayList<>();
    for (int site = 0; site < volume; site++) {
      long t = site / extents.spatialVolume();
      TimeBoundary boundary = theory.boundary().time();
      boolean fixed =
          (t == 0 && boundary.fixesLowerEnd())
              || (t == extents.t() - 1 && boundary.fixesUpperEnd());
      // A product of two of the rough links is as good a group element as any.
      g.add(
          fixed
              ? MatrixUtils.createFieldIdentityMatrix(ComplexField.getInstance(), n)
              : link(links, n, 4 * site + 1).multiply(link(links, n, 4 * site + 2)));
    }
    MemoryField transformed = new MemoryField(n, extents);
    for (int index = 0; index < 4 * volume; index++) {
      FieldMatrix<Complex> next =
          g.get(neighbour(extents, index / 4, index % 4)).transpose().map(Complex::conjugate);
      FieldMatrix<Complex> u = g.get(index / 4).multiply(link(links, n, index)).multiply(next);
      for (int k = 0; k < n * n; k++) {
        int at = 2 * (index * n * n + k);
        Complex z = u.getEntry(k / n, k % n);
        transformed
            .slice(at / transformed.sliceLength())
            .put(at % transformed.sliceLength(), new double[] {z.getReal(), z.getImaginary()});
      }
    }
    rig.transfer.load(0, transformed);
  }

  private static FieldMatrix<Complex> link(double[] links, int n, int index) {
    FieldMatrix<Complex> u = MatrixUtils.createFieldMatrix(ComplexField.getInstance(), n, n);
    for (int k = 0; k < n * n; k++) {
      int at = 2 * (index * n * n + k);
      u.setEntry(k / n, k % n, new Complex(links[at], links[at + 1]));
    }
    return u;
  }

  private static int neighbour(Extents extents, int site, int mu) {
    int stride = IntStream.range(mu + 1, 4).map(extents::along).reduce(1, (a, b) -> a * b);
    boolean wraps = site / stride % extents.along(mu) == extents.along(mu) - 1;
    return site + stride * (wraps ? 1 - extents.along(mu) : 1);
  }
}
