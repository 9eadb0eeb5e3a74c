package chainmail.driver.plan;

import chainmail.io.ensemble.Ensemble;
import chainmail.io.store.Entry;
import chainmail.io.store.Group;
import chainmail.io.store.Journal;
import chainmail.io.store.KeptField;
import chainmail.io.store.Measured;
import chainmail.io.store.Pruning;
import chainmail.io.store.Segment;
import chainmail.io.store.StudyFolder;
import chainmail.io.study.Measurement;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The unit of later measurements: a fixed stretch of one segment's fields, with a journal of its
 * own. How fields are cut into ranges is part of the stored format.
 */
public record FieldRange(Ensemble ensemble, Group group, int segment, int index)
    implements Serializable {
  private static final long MOST_SITES = 1 << 20;
  private static final int MOST_FIELDS = 64;

  /** Those of a group on which a measurement is missing. */
  public static List<FieldRange> incomplete(
      StudyFolder folder, Ensemble ensemble, Group group, Pruning pruning, int run)
      throws IOException {
    Journal<Segment> segments = folder.segments(group);
    List<FieldRange> ranges = new ArrayList<>();
    int end = Journal.next(segments.head());
    for (int number = 1; number < end; number++) {
      Segment content = segments.read(number).content();
      for (int index = 0; index * size(ensemble) < content.fields().size(); index++) {
        FieldRange range = new FieldRange(ensemble, group, number, index);
        Optional<Entry<Measured>> head = range.journal(folder).head();
        if (head.isPresent()) {
          range.journal(folder).publish(head.get());
        }
        if (!range.missing(content, pruning, head.map(Entry::content), run).isEmpty()) {
          ranges.add(range);
        }
      }
    }
    return ranges;
  }

  /** Whether the newest manifest alone shows that every kept field was measured inline. */
  public static boolean nothingOwed(Ensemble ensemble, Segment.History history) {
    return history.keptFields() == 0
        || ensemble.measurements().stream()
            .allMatch(m -> takenInline(history.alwaysMeasured(), m, m.every()));
  }

  private static boolean takenInline(Map<String, Integer> every, Measurement m, long trajectory) {
    return every.containsKey(m.name()) && trajectory % every.get(m.name()) == 0;
  }

  private static int size(Ensemble ensemble) {
    return (int)
        Math.max(1, Math.min(MOST_FIELDS, MOST_SITES / ensemble.theory().lattice().volume()));
  }

  public Journal<Measured> journal(StudyFolder folder) {
    return folder.measurements(group, segment, index);
  }

  public List<KeptField> fields(Segment content) {
    int from = index * size(ensemble);
    return content.fields().subList(from, Math.min(content.fields().size(), from + size(ensemble)));
  }

  /** By measurement, the indices of the fields that lack it. Every imported field is wanted. */
  public Map<Measurement, List<Integer>> missing(
      Segment content, Pruning pruning, Optional<Measured> measured, int run) {
    List<KeptField> fields = fields(content);
    Map<Measurement, List<Integer>> missing = new LinkedHashMap<>();
    for (Measurement measurement : ensemble.measurements()) {
      String name = measurement.name();
      List<Integer> settled = new ArrayList<>();
      measured.ifPresent(m -> settled.addAll(m.done().getOrDefault(name, List.of())));
      measured
          .filter(m -> m.run() >= run)
          .ifPresent(m -> settled.addAll(m.failed().getOrDefault(name, List.of())));
      List<Integer> indices =
          IntStream.range(0, fields.size())
              .filter(i -> !settled.contains(i) && !pruning.removed(group, segment, fields.get(i)))
              .filter(i -> isWanted(measurement, fields.get(i), content))
              .boxed()
              .toList();
      if (!indices.isEmpty()) {
        missing.put(measurement, indices);
      }
    }
    return missing;
  }

  private static boolean isWanted(Measurement measurement, KeptField field, Segment content) {
    return field.chain() == Group.IMPORTED_CHAIN
        || (field.trajectory() % measurement.every() == 0
            && !takenInline(content.measuredEvery(), measurement, field.trajectory()));
  }
}
