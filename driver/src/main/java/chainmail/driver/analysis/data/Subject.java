package chainmail.driver.analysis.data;

import chainmail.driver.analysis.health.Approach;
import chainmail.driver.analysis.stats.SlowMode;
import chainmail.driver.analysis.stats.Timeline;
import chainmail.io.ensemble.Analysis;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.study.Theory;
import chainmail.io.study.TimeBoundary;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * An ensemble with its chains from all studies. Its settings are those of the first study.
 *
 * @param studies their ids, joined by +
 * @param skips the cut, by the index of the study
 * @param slowModes by the index of each study that chose its own thermalisation
 * @param doubts what the choice of the cut has found
 * @param origins by {@link Timeline#chainId}
 * @param singleSolves by name, the tolerance of each measurement that was begun in format 1
 */
public record Subject(
    Ensemble ensemble,
    String studies,
    Map<Integer, Integer> skips,
    Map<Integer, SlowMode> slowModes,
    List<Doubt> doubts,
    Map<Integer, Origin> origins,
    UpdateLog updates,
    Map<String, Double> singleSolves)
    implements Serializable {

  /**
   * Before anything is known of its chains. The tuner's records stay behind: no analysis reads
   * them, and they would be most of what is sent to the executors.
   */
  public static Subject of(Ensemble ensemble, String study) {
    return new Subject(
        ensemble.withUpdate(ensemble.update(), null),
        study,
        new HashMap<>(),
        new HashMap<>(),
        new ArrayList<>(),
        new HashMap<>(),
        new UpdateLog(),
        new HashMap<>());
  }

  public Subject pooledWith(Subject other) {
    return new Subject(
        ensemble.ladder().isPresent()
            ? ensemble
            : ensemble.withLadder(other.ensemble.ladderOrNull()),
        studies + "+" + other.studies,
        skips,
        slowModes,
        doubts,
        origins,
        updates,
        singleSolves);
  }

  /**
   * Where a chain began.
   *
   * @param start as in the table {@code chains}
   * @param parent names its first field, by a checksum or otherwise; empty if no other chain can
   *     share it
   */
  public record Origin(String start, String parent) implements Serializable {
    public static final Origin UNKNOWN = new Origin("", "");
  }

  public Theory theory() {
    return ensemble.theory();
  }

  public Analysis analysis() {
    return ensemble.analysis();
  }

  public boolean isPeriodic() {
    return theory().boundary().time() == TimeBoundary.PERIODIC;
  }

  public boolean isOnlyImported() {
    return !origins.isEmpty()
        && origins.keySet().stream().allMatch(id -> Timeline.numberOf(id) < 0);
  }

  public int largestSkip() {
    return Collections.max(skips.values());
  }

  public Origin origin(int chainId) {
    return origins.getOrDefault(chainId, Origin.UNKNOWN);
  }

  /** By a chain's place in the timeline. */
  public IntFunction<Approach.Side> sides(Timeline timeline) {
    return IntStream.range(0, timeline.chains())
            .mapToObj(
                r ->
                    switch (origin(timeline.id(r)).start()) {
                      case "hot" -> Approach.Side.HOT;
                      case "cold" -> Approach.Side.COLD;
                      default -> Approach.Side.NEITHER;
                    })
            .toList()
        ::get;
  }

  public Timeline.Kinship kinship() {
    return new Timeline.Kinship(
        families(), slowModes.values().stream().reduce(SlowMode.UNKNOWN, SlowMode::and));
  }

  /** See {@link Timeline.Kinship}. */
  public Map<Integer, Integer> families() {
    Map<String, Integer> firstChildren = new HashMap<>();
    Map<Integer, Integer> families = new HashMap<>();
    new TreeMap<>(origins)
        .forEach(
            (id, origin) -> {
              Integer first =
                  origin.parent().isEmpty() ? null : firstChildren.putIfAbsent(origin.parent(), id);
              if (first != null) {
                families.put(id, first);
              }
            });
    return families;
  }

  /** The samples after the cut, which spares imported chains. */
  public Timeline.Choice cut(Timeline timeline) {
    int[] skip = new int[timeline.chains()];
    for (int r = 0; r < skip.length; r++) {
      boolean imported = Timeline.numberOf(timeline.id(r)) < 0;
      skip[r] = imported ? -1 : skips.get(Timeline.studyOf(timeline.id(r)));
    }
    return (r, i) -> timeline.trajectory(i) > skip[r];
  }
}
