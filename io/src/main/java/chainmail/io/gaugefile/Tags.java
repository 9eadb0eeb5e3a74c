package chainmail.io.gaugefile;

import java.util.Optional;

/**
 * The few values in a LIME record's XML. Real files are not well formed, so this looks for {@code
 * <tag>...</tag>} and resolves no entities.
 */
record Tags(Input input, String record, String text) {
  private static final int MAX_BYTES = 1 << 20;

  static Tags read(Input input, Lime.Header entry) {
    if (entry.length() > MAX_BYTES) {
      throw input.fault("the record " + entry.type() + " has an impossible length");
    }
    return new Tags(input, entry.type(), input.text(entry.offset(), (int) entry.length()));
  }

  Optional<String> find(String tag) {
    int start = text.indexOf("<" + tag + ">");
    int end = text.indexOf("</" + tag + ">", start);
    return start < 0 || end < 0
        ? Optional.empty()
        : Optional.of(text.substring(start + tag.length() + 2, end).trim());
  }

  String get(String tag) {
    return find(tag).orElseThrow(() -> input.fault("the record " + record + " has no " + tag));
  }

  int integer(String tag) {
    return input.integer(tag, get(tag));
  }

  static String element(String tag, Object value) {
    return "<" + tag + ">" + value + "</" + tag + ">";
  }
}
