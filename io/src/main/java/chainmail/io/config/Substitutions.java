package chainmail.io.config;

import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigRenderOptions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Bounds the length of a file with its substitutions written out. Those that build on each other
 * grow exponentially, and the parser would not come back from them.
 */
final class Substitutions {
  /** The statements to one path. While one is written out, the path means the one before it. */
  private static final class History {
    private final List<Statement> statements = new ArrayList<>();
    private final List<Long> lengths = new ArrayList<>();
    private int visible;
    private long visits;
  }

  private static final String SEPARATOR = "\n";

  /** By path, with a separator after each of its keys. */
  private final NavigableMap<String, History> histories = new TreeMap<>();

  private final long limit;

  private Substitutions(long limit) {
    this.limit = limit;
  }

  /** An unresolved object renders with its includes, and with every statement that counts. */
  static boolean exceed(long limit, ConfigObject root) {
    Substitutions file = new Substitutions(limit);
    for (Statement statement :
        new Outline(root.render(ConfigRenderOptions.concise()), "").statements()) {
      History history = file.histories.computeIfAbsent(name(statement.path()), p -> new History());
      history.statements.add(statement);
      history.lengths.add(-1L);
      history.visible++;
    }
    return file.sum(file.histories.values()) > limit;
  }

  private long sum(Collection<History> parts) {
    long sum = 0;
    for (History history : parts) {
      sum += length(history);
      if (sum > limit) {
        return limit + 1;
      }
    }
    return sum;
  }

  private long length(History history) {
    history.visits++;
    int index = history.visible - 1;
    if (index < 0) {
      return 0;
    }
    if (history.lengths.get(index) < 0) {
      history.visible--;
      long visitsBefore = history.visits;
      Statement statement = history.statements.get(index);
      long length =
          (long) statement.length() + statement.path().get(statement.path().size() - 1).length();
      for (List<String> reference : statement.references()) {
        length += length > limit ? 0 : referenced(reference);
      }
      if (history.visits == visitsBefore) { // Not built on the one before, but perhaps merged.
        length += length(history);
      }
      history.visible++;
      history.lengths.set(index, Math.min(length, limit + 1));
    }
    return history.lengths.get(index);
  }

  /** Of all that is assigned at, below and above a path. */
  private long referenced(List<String> path) {
    String name = name(path);
    long length = sum(histories.subMap(name, name + Character.MAX_VALUE).values());
    for (int depth = 1; depth < path.size(); depth++) {
      History above = histories.get(name(path.subList(0, depth)));
      boolean substituted =
          above != null && above.statements.stream().anyMatch(a -> !a.references().isEmpty());
      length += substituted ? length(above) : 0;
    }
    // From an included file a path may also start at the root, and any may name a variable.
    return length > 0
        ? length
        : path.size() > 1
            ? referenced(path.subList(1, path.size()))
            : System.getenv().getOrDefault(path.get(0), "").length();
  }

  private static String name(List<String> path) {
    return String.join(SEPARATOR, path) + SEPARATOR;
  }
}
