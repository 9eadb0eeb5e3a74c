package chainmail.io.store;

import java.util.List;
import java.util.Map;

/** Every use of {@code prune} so far. It is committed before any file is deleted. */
public record Pruning(List<Rule> rules) {
  public static final Pruning NONE = new Pruning(List.of());

  /**
   * One use.
   *
   * @param lastSegments by the path of a group, the last segment that the rule covers
   */
  public record Rule(int keepEvery, Map<String, Integer> lastSegments) {}

  /** A field, and whether a rule has removed it. */
  public record Fate(KeptField field, boolean pruned) {}

  public boolean removed(Group group, int segment, KeptField field) {
    return rules.stream()
        .filter(rule -> field.trajectory() % rule.keepEvery() != 0)
        .anyMatch(rule -> segment <= rule.lastSegments().getOrDefault(group.path(), 0));
  }
}
