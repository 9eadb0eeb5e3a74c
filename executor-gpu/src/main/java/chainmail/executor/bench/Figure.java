package chainmail.executor.bench;

import chainmail.executor.device.Profile;
import chainmail.executor.lattice.Cost;
import java.util.stream.Stream;

/**
 * The wall time of some piece of work in one chain of a batch, and the least that it must move and
 * compute.
 */
public record Figure(String quantity, double seconds, double bytes, double flops) {
  static Figure of(String quantity, double seconds, Cost cost) {
    return new Figure(quantity, seconds, cost.bytes(), cost.flops());
  }

  /** The sum of these phases, for each of {@code count} pieces of work. */
  static Figure of(String quantity, Stream<Profile.PhaseCost> phases, double count) {
    return phases
        .map(phase -> new Figure(quantity, phase.seconds(), phase.bytes(), phase.flops()))
        .reduce(
            new Figure(quantity, 0, 0, 0),
            (a, b) ->
                new Figure(quantity, a.seconds + b.seconds, a.bytes + b.bytes, a.flops + b.flops))
        .per(quantity, count);
  }

  /** One of {@code count} equal parts, under another name. */
  public Figure per(String name, double count) {
    return new Figure(name, seconds / count, bytes / count, flops / count);
  }
}
