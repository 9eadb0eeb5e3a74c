package chainmail.io.store;

import java.util.List;
import java.util.Map;

/**
 * What a group did between two commits, and where that leaves it.
 *
 * @param links where the chains' links are
 * @param fields those kept in this segment
 * @param measuredEvery the measurements that were taken inline, each with its {@code every}
 */
public record Segment(
    List<ChainState> chains,
    Checkpoints links,
    List<KeptField> fields,
    Map<String, Integer> measuredEvery,
    History history) {

  /**
   * The newest checkpoint.
   *
   * @param segment the one that holds it
   * @param older the segment that holds the checkpoint before; 0 if that is the chains' start
   * @param update as JSON, the one that led from the older checkpoint to this
   * @param checksums of each chain's field
   */
  public record Checkpoints(int segment, int older, String update, List<String> checksums) {
    public static final Checkpoints NONE = new Checkpoints(0, 0, "", List.of());
  }

  /**
   * Totals over all segments of the group so far.
   *
   * @param seconds the group's running time
   * @param secondsPerTrajectory of one chain at its last pace; 0 if it has not moved yet
   * @param publishedSeconds the running time at the last publication
   * @param publishedMillis the time of day of that
   * @param alwaysMeasured the part of {@code measuredEvery} that all segments with fields share
   */
  public record History(
      double seconds,
      double secondsPerTrajectory,
      double publishedSeconds,
      long publishedMillis,
      long keptFields,
      Map<String, Integer> alwaysMeasured) {
    public static final History NONE = new History(0, 0, 0, 0, 0, Map.of());
  }

  /** A segment in which no chain moved. */
  public Segment standingStill(List<ChainState> newChains) {
    return new Segment(newChains, links, List.of(), Map.of(), history);
  }
}
