package chainmail.io.store;

import chainmail.io.config.Spelling;
import java.io.Serializable;

/**
 * A file of a study that is not as it was committed.
 *
 * @param file its full name
 */
public record Damage(String file, Kind kind, String cause) implements Serializable {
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

  @Override
  public String toString() {
    return file + " is " + Spelling.of(kind) + ": " + cause;
  }
}
