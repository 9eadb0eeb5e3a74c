package chainmail.io.gaugefile;

import chainmail.io.field.GaugeField;
import chainmail.io.field.Matrices;
import chainmail.io.field.Plaquettes;
import chainmail.io.field.SliceIndex;
import chainmail.io.field.Slices;
import chainmail.io.field.UniformLinks;
import chainmail.io.study.Extents;
import java.nio.DoubleBuffer;
import java.util.OptionalDouble;

/** Compares the plaquette and link trace in a header with those of the links. */
record HeaderCheck(Input input, Contents contents, LinkCheck links) {
  private static final double SINGLE_TOLERANCE = 1e-5;
  private static final double DOUBLE_TOLERANCE = 1e-12;
  private static final double BOUND_TOLERANCE = 1e-6;

  /** Whether the links show an end in time that makes the header depend on the boundary. */
  boolean needsBoundary(GaugeField stored, Plaquettes plaquettes) {
    return switch (contents.format()) {
      // HiRep's number then depends on cs and ct, which the file does not record.
      case HIREP ->
          !agrees(contents.plaquette(), plaquettes.mean(), binaryTolerance())
              && (links.hasZeroEnd()
                  || UniformLinks.isPadding(SliceIndex.of(stored), new Slices(stored).at(0)));
      case OPENQCD ->
          !agrees(contents.plaquette(), 3 * plaquettes.mean(), binaryTolerance())
              && !links.hasZeroEnd()
              && couldHaveFixedEnd(stored, plaquettes);
      default -> false;
    };
  }

  /** For the links as stored, with every direction taken as periodic. */
  void compare(Plaquettes plaquettes) {
    switch (contents.format()) {
      case HIREP -> comparePlaquette(plaquettes.mean(), "");
      case OPENQCD -> comparePlaquette(3 * plaquettes.mean(), "");
      default -> {
        require("plaquette", contents.plaquette(), plaquettes.mean(), singleTolerance(), "");
        require("link trace", contents.linkTrace(), plaquettes.linkTrace(), singleTolerance(), "");
      }
    }
  }

  void comparePlaquette(double computed, String advice) {
    require("plaquette", contents.plaquette(), computed, binaryTolerance(), advice);
  }

  /**
   * A sum of 6 V terms in single precision, which a text header may hold, rounds by sqrt(6 V) ulps.
   */
  private double singleTolerance() {
    return Math.max(SINGLE_TOLERANCE, Math.ulp(0.5f) * Math.sqrt(6 * volume()));
  }

  /**
   * Binary headers are sums in double precision, and the only check that their formats have. But if
   * the links have been rounded, the header may be that of the links before.
   */
  private double binaryTolerance() {
    return links.singlePrecision()
        ? singleTolerance()
        : Math.max(DOUBLE_TOLERANCE, 1e-14 * Math.sqrt(volume()));
  }

  private double volume() {
    return (double) contents.links().extents().volume();
  }

  private static boolean agrees(OptionalDouble stated, double computed, double tolerance) {
    return stated.isEmpty() || Math.abs(stated.getAsDouble() - computed) <= tolerance;
  }

  private void require(
      String what, OptionalDouble stated, double computed, double tolerance, String advice) {
    if (!agrees(stated, computed, tolerance)) {
      String header = "the header's " + what + " is " + stated.getAsDouble();
      throw input.fault(header + ", but the links give " + computed + advice);
    }
  }

  /**
   * Whether some fixed slice T, which openQCD does not store, would explain its header. The
   * plaquettes below that slice sum to Re sum_kj exp(i phi'_j / L_k) S_kj, with S_k the diagonal of
   * their summed staples, so sum |S_kj| bounds them.
   */
  private boolean couldHaveFixedEnd(GaugeField stored, Plaquettes plaquettes) {
    Extents extents = stored.extents();
    double excess = contents.plaquette().orElseThrow() / 3 - plaquettes.mean();
    double implied = 2 * extents.t() * excess + plaquettes.acrossTheEnds() - 1;
    SliceIndex index = SliceIndex.of(stored);
    DoubleBuffer slice = new Slices(stored).at(-1);
    double bound = 0;
    for (int k = 1; k < 4; k++) {
      bound += stapleBound(index, slice, k);
    }
    return Math.abs(implied) <= bound / (9.0 * index.sites()) + BOUND_TOLERANCE;
  }

  /** The sum over j of |sum over x of (U_0(x)† U_k(x) U_0(x + k))_jj|. */
  private static double stapleBound(SliceIndex index, DoubleBuffer slice, int k) {
    Matrices matrices = new Matrices(3);
    double[] a = matrices.zero();
    double[] b = matrices.zero();
    double[] path = matrices.zero();
    double[] re = new double[3];
    double[] im = new double[3];
    for (int site = 0; site < index.sites(); site++) {
      slice.get(index.link(site, k), a).get(index.link(index.neighbour(site, k, 1), 0), b);
      matrices.multiply(a, b, path);
      slice.get(index.link(site, 0), a);
      for (int i = 0; i < a.length; i += 2) {
        re[i / 2 % 3] += a[i] * path[i] + a[i + 1] * path[i + 1];
        im[i / 2 % 3] += a[i] * path[i + 1] - a[i + 1] * path[i];
      }
    }
    return Math.hypot(re[0], im[0]) + Math.hypot(re[1], im[1]) + Math.hypot(re[2], im[2]);
  }
}
