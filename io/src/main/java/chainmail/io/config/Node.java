package chainmail.io.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A value of a study file and where it was written. Keys are normalised and hold no dots. */
public sealed interface Node {
  /** Keys that say the same thing in two ways. One that is laid over the other displaces it. */
  Map<String, List<String>> ALTERNATIVES =
      Map.of(
          "mass", List.of("kappa"),
          "kappa", List.of("mass"),
          "c1", List.of("gauge_action"),
          "gauge_action", List.of("c0", "c1", "c2"),
          "eta", List.of("phi", "phi_prime"),
          "file", List.of("study", "where"),
          "study", List.of("file"));

  Place place();

  /** The value on one line, with sorted keys. */
  String show();

  /** A line of a file. */
  record Place(String file, int line) {
    static final String COMMAND_LINE = "--set ";

    public boolean isCommandLine() {
      return file.startsWith(COMMAND_LINE);
    }
  }

  /** A word or a number, as it was typed. */
  record Text(String text, Place place) implements Node {
    @Override
    public String show() {
      return text;
    }
  }

  /** HOCON's null: the key counts as left out. */
  record Absent(Place place) implements Node {
    @Override
    public String show() {
      return "null";
    }
  }

  /** A list. */
  record Items(List<Node> items, Place place) implements Node {
    @Override
    public String show() {
      return items.stream().map(Node::show).collect(Collectors.joining(", ", "[", "]"));
    }
  }

  /** An object, with its keys in the order of their lines. */
  record Fields(Map<String, Node> fields, Place place) implements Node {
    @Override
    public String show() {
      return fields.entrySet().stream()
          .map(field -> field.getKey() + " = " + field.getValue().show())
          .sorted()
          .collect(Collectors.joining(", ", "{", "}"));
    }
  }

  /** The object that holds {@code value} at a dotted path. */
  static Node at(String path, Node value) {
    int dot = path.indexOf('.');
    return new Fields(
        dot < 0
            ? Map.of(path, value)
            : Map.of(path.substring(0, dot), at(path.substring(dot + 1), value)),
        value.place());
  }

  /**
   * This value with another laid over it. Objects merge, an object whose keys are indices changes
   * those items of a list, and anything else replaces.
   */
  default Node with(Node top) {
    if (top instanceof Fields patch && this instanceof Fields base) {
      Map<String, Node> merged = new LinkedHashMap<>(base.fields());
      for (String key : patch.fields().keySet()) {
        ALTERNATIVES.getOrDefault(key, List.of()).forEach(merged::remove);
      }
      patch.fields().forEach((key, value) -> merged.merge(key, value, Node::with));
      return new Fields(merged, place());
    }
    if (top instanceof Fields patch && this instanceof Items base && indexes(patch, base)) {
      List<Node> items = new ArrayList<>(base.items());
      patch.fields().forEach((key, value) -> patchItem(items, Integer.parseInt(key), value));
      return new Items(items, place());
    }
    return top;
  }

  private static void patchItem(List<Node> items, int index, Node patch) {
    items.set(index, items.get(index).with(patch));
  }

  private static boolean indexes(Fields patch, Items list) {
    return patch.fields().keySet().stream()
        .allMatch(key -> key.matches("[0-9]{1,6}") && Integer.parseInt(key) < list.items().size());
  }
}
