package chainmail.io.config;

import java.util.List;

/**
 * One {@code key = value} of a text, before the parser merges it with others of the same key.
 *
 * @param path as it is spelt, from the root or from the nearest entry of a list
 * @param references the paths of its substitutions, without those in the keys of an object
 * @param length of the value's text, without the keys of an object
 */
record Statement(
    List<String> path, Syntax form, List<List<String>> references, int length, int line) {

  /** What the value is, as far as its text tells. Of joined parts, the later form here wins. */
  enum Syntax {
    NULL,
    OPTIONAL_REFERENCE,
    SINGLE,
    REFERENCE,
    OBJECT,
    LIST
  }

  /** As by {@code +=}. */
  boolean buildsOnItself() {
    return references.contains(path);
  }

  /** The path as readers ask for it. */
  String key() {
    return key(path);
  }

  static String key(List<String> path) {
    return String.join(".", path.stream().map(Spelling::normal).toList());
  }
}
