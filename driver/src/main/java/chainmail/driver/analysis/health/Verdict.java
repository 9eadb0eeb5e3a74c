package chainmail.driver.analysis.health;

import java.io.Serializable;
import java.util.Locale;

/** What one check found, and why. */
public record Verdict(Status status, String message) implements Serializable {
  /** From best to worst. */
  public enum Status {
    PASSED,
    NOT_CHECKED,
    FAILED;

    /** As in the table. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static Verdict passed(String message) {
    return new Verdict(Status.PASSED, message);
  }

  public static Verdict notChecked(String message) {
    return new Verdict(Status.NOT_CHECKED, message);
  }

  public static Verdict failed(String message) {
    return new Verdict(Status.FAILED, message);
  }

  public boolean hasFailed() {
    return status == Status.FAILED;
  }

  /** A check of several observables is as good as its worst part, and names all that are so. */
  Verdict and(Verdict other) {
    if (status != other.status) {
      return status.compareTo(other.status) > 0 ? this : other;
    }
    return message.contains(other.message)
        ? this
        : new Verdict(status, message + "; " + other.message);
  }
}
