package chainmail.driver.plan;

import chainmail.io.ensemble.Ensemble;
import chainmail.io.ensemble.Excluded;
import chainmail.io.store.ChainState;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * How far one ensemble has come.
 *
 * @param chains by number, those that have begun
 * @param pace the measured seconds for one trajectory of one chain; 0 if there are none yet
 * @param keptFields so far, pruned ones included
 */
public record Standing(
    Ensemble ensemble, SortedMap<Integer, ChainState> chains, double pace, long keptFields) {
  /** Trajectories over all chains, thermalisation included. */
  public long wanted() {
    return ensemble.chains() * ensemble.lastTrajectory();
  }

  public long done() {
    return sum(chain -> Math.min(chain.trajectory(), ensemble.lastTrajectory()));
  }

  /** The trajectories that healthy chains have before them. */
  public long remaining() {
    long last = ensemble.lastTrajectory();
    return wanted() - done() - sum(c -> c.failed() ? Math.max(0, last - c.trajectory()) : 0);
  }

  /** The fields that its chains will keep on their way to the last trajectory. */
  public long fieldsToKeep() {
    return IntStream.range(0, ensemble.chains())
        .mapToLong(
            chain ->
                ensemble.keptFields(
                    chain,
                    chains.getOrDefault(chain, ChainState.NEW).trajectory(),
                    ensemble.lastTrajectory()))
        .sum();
  }

  public SortedMap<Integer, ChainState.Failure> failures() {
    SortedMap<Integer, ChainState.Failure> failures = new TreeMap<>();
    chains.forEach((number, chain) -> failures.compute(number, (n, none) -> chain.failure()));
    return failures;
  }

  /** The thermalised trajectories. */
  public long samples() {
    return sum(chain -> chain.tally().samples());
  }

  /** Without the chains that the analysis leaves out. */
  public Standing without(Excluded excluded) {
    SortedMap<Integer, ChainState> included = new TreeMap<>(chains);
    included.keySet().removeIf(excluded::covers);
    return new Standing(ensemble, included, pace, keptFields);
  }

  /**
   * Of the ensemble's present update: over its thermalised trajectories or, until there are some,
   * over all of them. The chains must have their baselines.
   */
  public OptionalDouble acceptance() {
    String present = ChainState.digestOf(ensemble.update());
    long tried = 0;
    long accepted = 0;
    long samples = 0;
    long acceptedSamples = 0;
    for (ChainState chain : chains.values()) {
      if (chain.update().equals(present) || Plan.needsTuning(ensemble)) {
        ChainState.Tally before = chain.baseline().tally();
        tried += chain.trajectory() - chain.baseline().trajectory();
        accepted += chain.tally().accepted() - before.accepted();
        samples += chain.tally().samples() - before.samples();
        acceptedSamples += chain.tally().acceptedSamples() - before.acceptedSamples();
      }
    }
    return samples > 0 ? ratio((double) acceptedSamples, samples) : ratio((double) accepted, tried);
  }

  public OptionalDouble plaquette() {
    return ratio(
        chains.values().stream().mapToDouble(c -> c.tally().plaquetteSum()).sum(), samples());
  }

  private long sum(ToLongFunction<ChainState> count) {
    return chains.values().stream().mapToLong(count).sum();
  }

  private static OptionalDouble ratio(double total, long count) {
    return count == 0 ? OptionalDouble.empty() : OptionalDouble.of(total / (double) count);
  }
}
