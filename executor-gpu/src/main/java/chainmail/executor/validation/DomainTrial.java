package chainmail.executor.validation;

import chainmail.executor.Chain;
import chainmail.executor.ChainBatch;
import chainmail.executor.device.Device;
import chainmail.executor.device.SplitDevice;
import chainmail.executor.measure.MeasurementKinds;
import chainmail.io.gaugefile.Ildg;
import chainmail.io.study.Measurement;
import chainmail.io.study.Theory;
import chainmail.io.study.Update;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/**
 * One update of two chains, and their measurements, whose bits must be the same on a whole lattice
 * and on one in slabs.
 *
 * @param theory its keys, but for the lattice
 */
public record DomainTrial(String name, String theory, String update, List<String> measurements) {
  private static final String ROUGH =
      "length = 0.05, steps = 1, gauge_steps = 1, solver { force_tolerance = 1e-3, action_tolerance = 1e-7 }, ";
  private static final String HEAT_BATH = "algorithm = heatbath, overrelaxation = 1";
  private static final String LOOSE = ", tolerance = 1e-3";
  private static final Map<Integer, Long> FIRST = Map.of(0, 1L, 1, 1L);

  /** It exchanges ghosts and sums, replays graphs, and walks along time. */
  public static final DomainTrial QUICK =
      of(
          "Wilson quarks in half precision",
          "colours = 2, beta = 2, boundary.time = open, fermions = [{ flavours = 2, mass = 1 }]",
          ROUGH + "solver.precision = half");

  public static final List<DomainTrial> ALL =
      List.of(
          QUICK,
          of(
              "heat bath",
              "colours = 2, beta = 2",
              HEAT_BATH,
              "kind = flow, until = 0.02",
              "kind = wilson-loops, ape_steps = 1, r_max = 2"),
          of(
              "heat bath with rectangles",
              "colours = 2, beta = 2, gauge_action = symanzik",
              HEAT_BATH,
              "kind = flow, flow = zeuthen, until = 0.02",
              "kind = glueballs"),
          of(
              "measurements that reach beyond the ghosts",
              "colours = 3, beta = 6",
              ROUGH,
              "kind = flow, flow = zeuthen, until = 0.1, step = auto",
              "kind = wilson-loops, ape_steps = 1, r_max = 2",
              "kind = potential"),
          of(
              "stout clover quarks, SF",
              "colours = 3, beta = 6, boundary { time = sf, eta = 0 }, fermions = [{ action = clover, flavours = 2, mass = 2, csw = 1, stout { steps = 2, rho = 0.1 } }]",
              ROUGH + "integrator = force-gradient",
              "kind = sf-coupling, vectors = 1" + LOOSE,
              "kind = sf-correlators" + LOOSE),
          of(
              "one flavour",
              "colours = 2, beta = 2, boundary.time = open, fermions = [{ flavours = 1, mass = 2 }]",
              ROUGH + "rational_range = [1, 128]",
              "kind = mesons, source = stochastic, smearing { ape_steps = 1, steps = [2] }" + LOOSE,
              "kind = singlets, vectors = 2" + LOOSE),
          of(
              "chiral SF",
              "colours = 2, beta = 3, boundary { time = chiral-sf, eta = 1 }, fermions = [{ flavours = 2, mass = 2 }]",
              ROUGH,
              "kind = sf-coupling, vectors = 1" + LOOSE),
          of(
              "diquark source",
              "colours = 2, beta = 2, fermions = [{ flavours = 2, mass = 2, mu = 0.2, diquark_source = 0.2 }]",
              ROUGH,
              "kind = condensates, vectors = 1" + LOOSE,
              "kind = mesons" + LOOSE),
          of(
              "domain walls",
              "colours = 2, beta = 2, fermions = [{ action = domain-wall, flavours = 2, mass = 0.5, ls = 6, m5 = 1, b = 1.2, c = 0.2 }]",
              ROUGH,
              "kind = mesons, source = stochastic" + LOOSE),
          of(
              "HISQ",
              "colours = 3, beta = 6, beta_convention = \"10/g^2\", gauge_action = symanzik, fermions = [{ action = hisq, flavours = 2, mass = 2 }, { action = hisq, flavours = 1, mass = 2, naik_epsilon = -0.3 }]",
              ROUGH,
              "kind = condensates, vectors = 1" + LOOSE));

  public static DomainTrial of(String name, String theory, String update, String... measurements) {
    return new DomainTrial(name, theory, update, List.of(measurements));
  }

  /** A cold and a hot chain on so many time slices. */
  public ChainBatch open(Device device, int slices) {
    Theory parsed = parsed(slices);
    ChainBatch batch =
        new ChainBatch(
            device,
            List.of(new Chain(1, name, 0, parsed), new Chain(1, name, 1, parsed)),
            Update.parse(update, parsed),
            measurementsOf(parsed));
    try {
      batch.startCold(0);
      batch.startHot(1);
      return batch;
    } catch (RuntimeException e) {
      batch.close();
      throw e;
    }
  }

  private Theory parsed(int slices) {
    return Theory.parse("lattice = " + slices + "x4x8x8, " + theory);
  }

  private List<Measurement> measurementsOf(Theory parsed) {
    return measurements.stream()
        .map(entry -> Measurement.parse(entry, parsed, MeasurementKinds.ALL))
        .toList();
  }

  /** Each chain's trajectory, the checksum of its links, and its readings, with all digits. */
  public List<String> results(Device device, int slices) {
    try (ChainBatch batch = open(device, slices)) {
      List<String> results = new ArrayList<>();
      batch
          .advance(FIRST)
          .forEach(
              (slot, outcome) -> {
                results.add(outcome.orThrow().toString());
                results.add("links " + Ildg.checksum(batch.residentField(slot)));
              });
      for (Measurement measurement : measurementsOf(parsed(slices))) {
        batch.measure(measurement.name(), FIRST).values().stream()
            .flatMap(outcome -> outcome.orThrow().stream())
            .forEach(reading -> results.add(reading.toString()));
      }
      return results;
    }
  }

  /** Counts the results that differ. Every slab has inner slices, unless the action is HISQ. */
  public Comparison compare(Device whole, SplitDevice split) {
    int slices = 4 * split.slabs() + 2;
    OptionalDouble count = OptionalDouble.empty();
    Optional<String> reason;
    try {
      List<String> expected = results(whole, slices);
      List<String> found = results(split, slices);
      List<String> differing =
          IntStream.range(0, expected.size())
              .filter(i -> i >= found.size() || !found.get(i).equals(expected.get(i)))
              .mapToObj(expected::get)
              .toList();
      count = OptionalDouble.of(differing.size());
      reason = differing.stream().findFirst().map(first -> "the split changes " + first);
    } catch (IllegalStateException e) {
      reason = Optional.of(String.valueOf(e.getMessage()));
    }
    OptionalDouble none = OptionalDouble.empty();
    return new Comparison(
        "differences", Map.of("domains", split.slabs()), 0, none, count, none, reason);
  }

  @Override
  public String toString() {
    return name;
  }
}
