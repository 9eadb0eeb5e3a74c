package chainmail.io.store;

import chainmail.io.config.Spelling;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * A file of a study that is not as it was committed.
 *
 * @param file its full name
 */
public record Damage(String file, Kind kind, String cause) implements Serializable {
  private static final int SHOWN = 20;

  /** What is wrong. */
  public enum Kind {
    MISSING,
    DAMAGED,
    FOREIGN
  }

  public static Damage missing(String file) {
    return new Damage(file, Kind.MISSING, "it was committed, and is gone");
  }

  public static Damage changed(String file) {
    return new Damage(file, Kind.DAMAGED, "its checksum does not match");
  }

  public static Damage foreign(String file) {
    return new Damage(file, Kind.FOREIGN, "no commit wrote it");
  }

  /** Lines that name some damage, and say what to do about it. */
  public static List<String> report(List<Damage> damage) {
    String advice =
        "'chainmail verify' lists all damage. Restore missing and damaged files from a backup, or leave their chains out with analysis.exclude. Then move foreign files out of the study.";
    return damage.isEmpty()
        ? List.of()
        : Stream.concat(damage.stream().limit(SHOWN).map(Damage::toString), Stream.of(advice))
            .toList();
  }

  @Override
  public String toString() {
    return file + " is " + Spelling.of(kind) + ": " + cause;
  }
}
