package chainmail.io.gaugefile;

import static chainmail.io.gaugefile.Tags.element;

import java.math.BigInteger;
import java.util.Optional;

/** The LIME record that marks a file as one of Chainmail's own. */
final class OriginRecord {
  static final String TYPE = "chainmail-origin";
  private static final int VERSION = 1;

  private OriginRecord() {}

  static String xml(FieldOrigin origin) {
    return element(
        "chainmail",
        element("version", VERSION)
            + element("ensemble", escape(origin.ensemble()))
            + element("chain", origin.chain())
            + element("trajectory", origin.trajectory())
            + (origin.seed().isPresent() ? element("seed", origin.seed().getAsLong()) : "")
            + element("thermalised", origin.thermalised())
            + element("theory", escape(origin.theory())));
  }

  static FieldOrigin parse(Tags tags) {
    if (tags.integer("version") > VERSION) {
      throw tags.input().fault("written by a later Chainmail, in format " + tags.get("version"));
    }
    Optional<String> seed = tags.find("seed");
    if (!tags.get("trajectory").matches("\\d{1,18}") || !seed.orElse("0").matches("-?\\d{1,19}")) {
      throw tags.input().fault("the record " + TYPE + " is damaged");
    }
    return new FieldOrigin(
        unescape(tags.get("theory")),
        unescape(tags.get("ensemble")),
        tags.integer("chain"),
        Long.parseLong(tags.get("trajectory")),
        seed.stream().mapToLong(digits -> new BigInteger(digits).longValue()).findAny(),
        Boolean.parseBoolean(tags.find("thermalised").orElse("true")));
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }

  private static String unescape(String text) {
    return text.replace("&lt;", "<").replace("&amp;", "&");
  }
}
