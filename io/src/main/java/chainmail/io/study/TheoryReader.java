package chainmail.io.study;

import chainmail.io.config.Limits;
import chainmail.io.config.Numbers;
import chainmail.io.config.Section;
import java.util.ArrayList;
import java.util.List;

/** Reads a {@code theory}. After a fault the result is a well-formed stand-in. */
public final class TheoryReader {
  static final List<String> AXES = List.of("t", "x", "y", "z");

  private TheoryReader() {}

  public static Theory read(Section keys) {
    int colours = colours(keys);
    Extents lattice = lattice(keys);
    Section boundaryKeys = boundaryKeys(keys);
    Boundary boundary = new BoundaryReader(boundaryKeys, colours).read();
    List<Fermion> fermions = fermions(keys, colours, boundary.time());
    GaugeReader gauge = new GaugeReader(keys, colours, fermions);
    List<Double> theta = theta(keys.section("fermion_boundary"), boundary.time());
    Theory theory =
        new Theory(colours, lattice, gauge.read(), gauge.u0(), boundary, fermions, theta);
    if (Fermion.Family.STAGGERED.isAmong(fermions)) {
      checkStaggered(keys, boundaryKeys, theory);
    }
    if (fermions.stream().anyMatch(fermion -> fermion.mu() != 0)
        && theta.stream().anyMatch(angle -> Math.abs(StrictMath.sin(angle)) > 1e-11)) {
      // In SU(2), conj det D(mu, theta) = det D(mu, -theta).
      keys.refuse(
          "fermion_boundary",
          "must be periodic or antiperiodic at a chemical potential: with another phase the"
              + " determinant is complex, which is the sign problem");
    }
    if (boundary.time() != TimeBoundary.PERIODIC && lattice.t() < 4) {
      keys.refuse("lattice", "t must be at least 4 when time has ends");
    }
    if (boundary.time() != TimeBoundary.PERIODIC && theory.gauge().c2() != 0) {
      boundaryKeys.refuse("time", "must be periodic: parallelograms have no boundary weights");
    }
    return theory;
  }

  /** Antiperiodic in time if time is periodic, and periodic in space. */
  static List<Double> defaultTheta(TimeBoundary time) {
    return List.of(time == TimeBoundary.PERIODIC ? Math.PI : 0, 0.0, 0.0, 0.0);
  }

  private static int colours(Section keys) {
    keys.require("colours");
    return keys.count("colours", 2, Limits.COLOURS, 3);
  }

  private static Section boundaryKeys(Section keys) {
    if (keys.has("boundary") && !keys.isObject("boundary")) {
      keys.refuse("boundary", "expected an object, as in boundary.time = open");
    }
    return keys.section("boundary");
  }

  private static Extents lattice(Section theory) {
    if (!theory.isObject("lattice")) {
      theory.require("lattice");
      theory.refuse("lattice", "expected TxXxYxZ, such as 16x8x8x8, or { t = 16, x = 8, ... }");
      return new Extents(4, 4, 4, 4);
    }
    Section keys = theory.section("lattice");
    Extents lattice =
        new Extents(extent(keys, "t"), extent(keys, "x"), extent(keys, "y"), extent(keys, "z"));
    if (lattice.volume() > Limits.SITES) {
      theory.refuse(
          "lattice",
          "has %s sites, beyond the limit of %s; SU(2) links alone would need %s bytes of memory"
              .formatted(lattice.volume(), Limits.SITES, 128 * lattice.volume()));
    }
    return lattice;
  }

  private static int extent(Section keys, String axis) {
    keys.require(axis);
    int extent = keys.count(axis, 2, Limits.EXTENT, 4);
    if (extent % 2 != 0) {
      keys.refuse(axis, "must be even, found " + extent);
      return 4;
    }
    return extent;
  }

  private static List<Fermion> fermions(Section keys, int colours, TimeBoundary time) {
    return keys.sections("fermions", Limits.FERMIONS).stream()
        .map(entry -> new FermionReader(entry, colours, time).read())
        .toList();
  }

  private static List<Double> theta(Section keys, TimeBoundary time) {
    List<Double> theta = new ArrayList<>(defaultTheta(time));
    for (int mu = 0; mu < 4; mu++) {
      String axis = AXES.get(mu);
      if (keys.isObject(axis)) {
        theta.set(mu, keys.section(axis).number("theta"));
      } else if (keys.has(axis)) {
        if (Numbers.parse(keys.text(axis, "")).isPresent()) {
          keys.refuse(axis, "expected periodic, antiperiodic or { theta = ANGLE }");
        }
        String word = keys.keyword(axis, List.of("periodic", "antiperiodic"), "periodic");
        theta.set(mu, word.equals("periodic") ? 0 : Math.PI);
      }
    }
    if (time != TimeBoundary.PERIODIC && theta.get(0) != 0) {
      keys.refuse("t", "a phase in time has a meaning only with boundary.time = periodic");
    }
    return theta;
  }

  private static void checkStaggered(Section keys, Section boundaryKeys, Theory theory) {
    if (theory.colours() != 3) {
      keys.refuse("colours", "staggered quarks need SU(3)");
    }
    if (theory.lattice().shortest() < 4) {
      keys.refuse("lattice", "staggered quarks need extents of at least 4");
    }
    if (theory.boundary().time() != TimeBoundary.PERIODIC) {
      boundaryKeys.refuse("time", "staggered quarks need periodic time");
    } else if (!theory.theta().equals(defaultTheta(TimeBoundary.PERIODIC))) {
      keys.refuse(
          "fermion_boundary", "staggered quarks are antiperiodic in time and periodic in space");
    }
    if (theory.fermions().stream().map(Fermion::action).distinct().count() > 1) {
      keys.refuse("fermions", "staggered quarks do not mix with fermions of another action");
    }
  }
}
