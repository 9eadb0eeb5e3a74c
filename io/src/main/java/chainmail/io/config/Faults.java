package chainmail.io.config;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Collects faults. A scan reads the same lines once per point, so only the first fault of each key
 * and line is kept.
 */
public final class Faults {
  private record Spot(Node.Place place, String key) {}

  private final Map<Spot, Fault> found = new LinkedHashMap<>();
  private int raised;

  public void add(Node.Place place, String key, String reason) {
    raised++;
    found.putIfAbsent(new Spot(place, key), new Fault(place.file(), place.line(), key, reason));
  }

  /** How often {@link #add} was called; it grows when a step of reading fails. */
  public int raised() {
    return raised;
  }

  public void throwIfAny() {
    if (!found.isEmpty()) {
      List<Fault> inOrder =
          found.values().stream()
              .sorted(Comparator.comparing(Fault::file).thenComparingInt(Fault::line))
              .toList();
      throw new BadStudyException(inOrder);
    }
  }
}
