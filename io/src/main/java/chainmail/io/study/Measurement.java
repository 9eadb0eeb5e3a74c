package chainmail.io.study;

import chainmail.io.config.Section;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * One entry of a study's {@code measure} list.
 *
 * @param name unique in its study; keys the noise
 * @param parameters the kind's own keys as canonical JSON, with defaults filled in
 */
public record Measurement(String name, String kind, int every, String parameters)
    implements Serializable {

  private static final int LONGEST_INTERVAL = 1_000_000_000;

  /**
   * Reads one entry, such as {@code kind = flow, until = 2}, as JSON or HOCON.
   *
   * @throws BadStudyException with every fault
   */
  public static Measurement parse(
      String text, Theory theory, List<? extends MeasurementKind> kinds) {
    return Section.parse(text, keys -> read(keys, theory, kinds));
  }

  /** Reads one entry of a study's {@code measure} list. */
  public static Measurement read(
      Section keys, Theory theory, List<? extends MeasurementKind> kinds) {
    keys.require("kind");
    String kindName = keys.keyword("kind", kinds.stream().map(MeasurementKind::name).toList(), "");
    String name = keys.name(kindName);
    int every = keys.count("every", 1, LONGEST_INTERVAL, 1);
    Optional<? extends MeasurementKind> kind =
        kinds.stream().filter(candidate -> candidate.name().equals(kindName)).findFirst();
    kind.ifPresentOrElse(known -> known.read(keys, theory), keys::skipRest);
    keys.forget("kind", "name", "every");
    return new Measurement(name, kindName, every, keys.json());
  }
}
