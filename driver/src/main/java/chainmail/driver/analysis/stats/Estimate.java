package chainmail.driver.analysis.stats;

import java.util.Optional;
import org.hipparchus.distribution.continuous.FDistribution;

/**
 * A value and its error by the Gamma method: error^2 = 2 tau Gamma(0) / N, with fluctuations taken
 * about the mean of all chains.
 *
 * @param tau in samples
 * @param variance of one sample
 * @param freedom the degrees of freedom of the error
 */
public record Estimate(double value, double error, double tau, double variance, double freedom) {
  public static final int FEWEST_SAMPLES = 8;

  /** A chain of fewer autocorrelation times is short. */
  public static final int SHORT = 20;

  /** So many chains give an error by their scatter alone. */
  public static final int MANY_CHAINS = 8;

  private static final double LOWEST_Q = 1e-3;

  /** The window's truncation, which thousands of chains would otherwise resolve. */
  private static final double ALLOWANCE = 1.2;

  public static void requireSamples(int samples) {
    if (samples < FEWEST_SAMPLES) {
      throw new NoEstimate(
          "too few samples: " + samples + ", where an error needs " + FEWEST_SAMPLES);
    }
  }

  /** Where the window cannot be trusted, the error is at least the scatter between the chains. */
  public static Estimate of(Quantity quantity) {
    Timeline timeline = quantity.timeline();
    int n = timeline.size();
    int chains = timeline.chains();
    requireSamples(n);
    Autocorrelation sum = Autocorrelation.of(quantity.deltas(), timeline.starts());
    if (!Double.isFinite(quantity.value() + sum.variance())) {
      throw new NoEstimate("not finite, or missing on some fields");
    }
    double width = 2.0 * sum.window() + 1;
    double tau = sum.tau() * (1 + width / n);
    boolean manyShort = chains >= MANY_CHAINS && n < SHORT * tau * chains;
    if (chains > 1 && sum.variance() > 0 && (manyShort || !sum.closed())) {
      double squares = 0;
      for (double total : totals(quantity)) {
        squares += total * total;
      }
      tau = Math.max(tau, squares * chains / (chains - 1) / (2 * sum.variance() * n));
    }
    double error = Math.sqrt(2 * tau * sum.variance() / n);
    return new Estimate(
        quantity.value(), error, tau, sum.variance(), Math.max(n / width, chains - 1));
  }

  /**
   * An F test of the scatter of the chains' means against the fluctuations within the chains. Empty
   * for one chain, and for chains too short to show their own autocorrelation.
   */
  public static Optional<Boolean> chainsAgree(Quantity quantity) {
    Timeline timeline = quantity.timeline();
    int n = timeline.size();
    int chains = timeline.chains();
    if (chains < 2 || n < FEWEST_SAMPLES * chains) {
      return Optional.empty();
    }
    double[] totals = totals(quantity);
    double[] residuals = quantity.deltas().clone();
    double between = 0;
    for (int r = 0; r < chains; r++) {
      double mean = totals[r] / timeline.length(r);
      between += totals[r] * mean / (chains - 1);
      for (int i = timeline.start(r); i < timeline.start(r + 1); i++) {
        residuals[i] -= mean;
      }
    }
    Autocorrelation sum = Autocorrelation.of(residuals, timeline.starts());
    if (sum.variance() <= 1e-20 * between) {
      return Optional.of(between == 0);
    }
    double windows = n / (2.0 * sum.window() + 1);
    if (windows < 2 * chains) {
      return Optional.empty();
    }
    double within = 2 * sum.tau() * sum.variance() / (1 - chains / windows);
    FDistribution f = new FDistribution(chains - 1, windows - chains);
    return Optional.of(f.cumulativeProbability(between / (ALLOWANCE * within)) < 1 - LOWEST_Q);
  }

  private static double[] totals(Quantity quantity) {
    Timeline timeline = quantity.timeline();
    double[] deltas = quantity.deltas();
    double[] totals = new double[timeline.chains()];
    for (int r = 0; r < totals.length; r++) {
      for (int i = timeline.start(r); i < timeline.start(r + 1); i++) {
        totals[r] += deltas[i];
      }
    }
    return totals;
  }
}
