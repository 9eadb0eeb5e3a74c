package chainmail.io.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A value of a study file and where it was written. Keys are normalised and hold no dots. */
public sealed interface Node {
  Place place();

  /** The value on one line, with sorted keys. */
  String show();

  /** A line of a file. */
  record Place(String file, int line) {
    static final String COMMAND_LINE = "--set ";

    /** The command line has no lines. */
    static Place of(String file, int line) {
      return new Place(file, file.startsWith(COMMAND_LINE) ? 0 : Math.max(0, line));
    }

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

  /**
   * A list.
   *
   * @param unspaced whether it was typed without a space after any comma
   */
  record Items(List<Node> items, Place place, boolean unspaced) implements Node {
    public Items(List<Node> items, Place place) {
      this(items, place, false);
    }

    @Override
    public String show() {
      return items.stream().map(Node::show).collect(Collectors.joining(", ", "[", "]"));
    }
  }

  /**
   * An object, with its keys in the order of their lines.
   *
   * @param repeated whether it is merged from several pairs of braces in one file
   */
  record Fields(Map<String, Node> fields, Place place, boolean repeated) implements Node {
    public Fields(Map<String, Node> fields, Place place) {
      this(fields, place, false);
    }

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
    return with(top, key -> List.of());
  }

  /** The same, where a key of {@code top} also removes those that say it in another way. */
  default Node with(Node top, Function<String, List<String>> displaced) {
    if (top instanceof Fields patch && this instanceof Fields base) {
      Map<String, Node> merged = new LinkedHashMap<>(base.fields());
      patch.fields().keySet().forEach(key -> displaced.apply(key).forEach(merged::remove));
      patch.fields().forEach((key, v) -> merged.merge(key, v, (a, b) -> a.with(b, displaced)));
      return new Fields(merged, place(), base.repeated());
    }
    if (top instanceof Fields patch && this instanceof Items base && indexes(patch, base)) {
      List<Node> items = new ArrayList<>(base.items());
      for (Map.Entry<String, Node> field : patch.fields().entrySet()) {
        int index = Integer.parseInt(field.getKey());
        items.set(index, items.get(index).with(field.getValue(), displaced));
      }
      return new Items(items, place());
    }
    return top;
  }

  /** This value with each word under {@code key}, or in a list under it, replaced. */
  default Node replaceWords(String key, Function<Text, Node> replacement) {
    return replaceWords(this, false, key, replacement);
  }

  private static Node replaceWords(
      Node node, boolean underKey, String key, Function<Text, Node> replacement) {
    if (node instanceof Fields object) {
      Map<String, Node> fields = new LinkedHashMap<>(object.fields());
      fields.replaceAll((name, value) -> replaceWords(value, name.equals(key), key, replacement));
      return new Fields(fields, node.place(), object.repeated());
    }
    if (node instanceof Items list) {
      List<Node> items =
          list.items().stream().map(n -> replaceWords(n, underKey, key, replacement)).toList();
      return new Items(items, node.place(), list.unspaced());
    }
    return underKey && node instanceof Text word ? replacement.apply(word) : node;
  }

  private static boolean indexes(Fields patch, Items list) {
    return patch.fields().keySet().stream()
        .allMatch(key -> key.matches("[0-9]{1,6}") && Integer.parseInt(key) < list.items().size());
  }
}
