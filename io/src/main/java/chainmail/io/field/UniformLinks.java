package chainmail.io.field;

import java.nio.DoubleBuffer;
import java.util.List;

/** Links that are the same at every site of a slice, as those of the ends of time are. */
public final class UniformLinks {
  private UniformLinks() {}

  /** The fixed link of an SF end along k: diag exp(i phi_j / L_k). */
  public static double[] fixed(SliceIndex index, List<Double> phi, int k) {
    return new Matrices(index.colours())
        .phases(phi.stream().mapToDouble(angle -> angle / index.extents().along(k)).toArray());
  }

  public static boolean matches(
      SliceIndex index, DoubleBuffer slice, int mu, double[] link, double tolerance) {
    double[] u = new double[link.length];
    for (int site = 0; site < index.sites(); site++) {
      slice.get(index.link(site, mu), u);
      if (!(Matrices.distance(u, link) <= tolerance)) {
        return false;
      }
    }
    return true;
  }

  public static boolean areUnit(SliceIndex index, DoubleBuffer slice, int mu) {
    return matches(index, slice, mu, new Matrices(index.colours()).unit(), 0);
  }

  /** Whether every link of the slice is 1, as in the padding of HiRep's SF files. */
  public static boolean isPadding(SliceIndex index, DoubleBuffer slice) {
    return List.of(0, 1, 2, 3).stream().allMatch(mu -> areUnit(index, slice, mu));
  }

  public static void set(SliceIndex index, DoubleBuffer slice, int mu, double[] link) {
    for (int site = 0; site < index.sites(); site++) {
      slice.put(index.link(site, mu), link);
    }
  }

  public static void setFixed(SliceIndex index, DoubleBuffer slice, List<Double> phi) {
    for (int k = 1; k < 4; k++) {
      set(index, slice, k, fixed(index, phi, k));
    }
  }
}
