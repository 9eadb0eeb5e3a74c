package chainmail.executor.validation;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;

/**
 * What became of one entry of a case.
 *
 * @param keys the entry's own
 * @param error our standard error, in a statistical case
 * @param reason why the entry failed; empty if it passed
 */
public record Comparison(
    String observable,
    Map<String, Object> keys,
    double expected,
    OptionalDouble referenceError,
    OptionalDouble computed,
    OptionalDouble error,
    Optional<String> reason) {
  /** Our error may be this many times the reference's. */
  static final double LARGEST_ERROR_RATIO = 3;

  private static final double LARGEST_DEVIATION = 4;

  public boolean passed() {
    return reason.isEmpty();
  }

  static Comparison exact(Expectation entry, double computed) {
    double deviation = Math.abs(computed - entry.expected());
    return new Comparison(
        entry.observable(),
        keysOf(entry),
        entry.expected(),
        OptionalDouble.empty(),
        OptionalDouble.of(computed),
        OptionalDouble.empty(),
        unless(deviation <= entry.margin(), "differs by %.3g", deviation));
  }

  static Comparison statistical(Expectation entry, double mean, double error) {
    double deviation = Math.abs(mean - entry.expected()) / Math.hypot(error, entry.margin());
    double ratio = error / entry.margin();
    return new Comparison(
        entry.observable(),
        keysOf(entry),
        entry.expected(),
        OptionalDouble.of(entry.margin()),
        OptionalDouble.of(mean),
        OptionalDouble.of(error),
        unless(
                deviation <= LARGEST_DEVIATION,
                "differs by %.1f combined standard errors",
                deviation)
            .or(
                () ->
                    unless(
                        ratio <= LARGEST_ERROR_RATIO,
                        "our error is %.1f times the reference's",
                        ratio)));
  }

  static Comparison notComputed(Expectation entry, RuntimeException cause) {
    OptionalDouble none = OptionalDouble.empty();
    String reason = cause.getMessage() == null ? cause.toString() : cause.getMessage();
    return new Comparison(
        entry.observable(), keysOf(entry), entry.expected(), none, none, none, Optional.of(reason));
  }

  private static Optional<String> unless(boolean fine, String template, double number) {
    return fine ? Optional.empty() : Optional.of(String.format(Locale.ROOT, template, number));
  }

  private static Map<String, Object> keysOf(Expectation entry) {
    return new TreeMap<>(entry.keys().root().unwrapped());
  }
}
