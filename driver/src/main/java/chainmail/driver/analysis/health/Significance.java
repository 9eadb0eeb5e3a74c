package chainmail.driver.analysis.health;

import org.hipparchus.distribution.continuous.TDistribution;

/** When a difference counts. A study has many ensembles, so the threshold is wide. */
public final class Significance {
  private static final double FEWEST_ERRORS = 4.5;

  private Significance() {}

  /**
   * It takes more errors where the error has few degrees of freedom, and so is itself uncertain.
   */
  public static boolean exceeds(double difference, double error, double freedom) {
    double student = new TDistribution(Math.min(freedom, 100)).inverseCumulativeProbability(0.9995);
    return Math.abs(difference) > error * Math.max(FEWEST_ERRORS, student);
  }
}
