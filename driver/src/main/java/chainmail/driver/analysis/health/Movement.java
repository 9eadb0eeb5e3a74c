package chainmail.driver.analysis.health;

import chainmail.driver.analysis.stats.Estimate;
import chainmail.driver.analysis.stats.Timeline;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Whether chains move at all, and whether they move between the sectors of the charge. */
public final class Movement {
  /** A chain is stuck if it accepts nothing where the others would accept so many. */
  private static final int EXPECTED_MOVES = 20;

  private Movement() {}

  /** The places in the timeline of the chains that repeat one field, and not by chance. */
  public static List<Integer> stuckChains(Timeline timeline, double[] accepted) {
    double[] moves = new double[timeline.chains()];
    Arrays.setAll(
        moves, r -> Arrays.stream(accepted, timeline.start(r), timeline.start(r + 1)).sum());
    int tries =
        IntStream.range(0, moves.length).filter(r -> moves[r] > 0).map(timeline::length).sum();
    double fewest =
        tries == 0
            ? Estimate.FEWEST_SAMPLES
            : EXPECTED_MOVES * (tries / Arrays.stream(moves).sum());
    return IntStream.range(0, moves.length)
        .filter(r -> moves[r] == 0 && timeline.length(r) >= fewest)
        .boxed()
        .toList();
  }

  /** Frozen: the nearest integer to the charge changes in under 5% of steps, and rarely a chain. */
  public static Verdict topology(Timeline timeline, double[] charge) {
    int steps = timeline.size() - timeline.chains();
    if (steps < Estimate.FEWEST_SAMPLES) {
      return Verdict.notChecked("too few measurements of the charge");
    }
    int changes =
        timeline.select(
                (r, i) ->
                    i > timeline.start(r) && Math.round(charge[i]) != Math.round(charge[i - 1]))
            .length;
    return changes < Math.min(0.05 * steps, 10 * timeline.chains())
        ? Verdict.failed(
            "the charge changed its sector %s times in %s steps between measurements"
                .formatted(changes, steps))
        : Verdict.passed("the charge changes its sector");
  }

  /** Whether some chain spends most of its time away from Q = 0. */
  public static boolean dwellsOnCharge(Timeline timeline, double[] charge) {
    return IntStream.range(0, timeline.chains())
        .anyMatch(
            r ->
                2
                        * Arrays.stream(charge, timeline.start(r), timeline.start(r + 1))
                            .filter(q -> Math.round(q) != 0)
                            .count()
                    > timeline.length(r));
  }
}
