package chainmail.io.study;

import chainmail.io.config.Section;

/** A kind of measurement, as far as a study file is concerned. */
public interface MeasurementKind {
  /** The value of {@code kind}, such as {@code sf-coupling}. */
  String name();

  /**
   * Reads the kind's own keys and refuses what the theory does not allow, under the key {@code
   * kind} if no other is at fault. What is read here becomes {@link Measurement#parameters}.
   */
  void read(Section keys, Theory theory);
}
