package chainmail.driver.analysis.stats;

/**
 * The autocorrelation function of fluctuations on several chains, summed up to Wolff's automatic
 * window with S = 2. Lags count samples.
 *
 * <p>Gamma(t) is the mean of delta_i delta_(i+t) over all pairs within a chain, and tau(W) = 1/2 +
 * sum_(t = 1..W) Gamma(t) / Gamma(0).
 *
 * @param variance Gamma(0)
 * @param tau tau(W), at least 1/2 and without a correction for the subtracted mean
 * @param closed false if the chains ended before the window was found
 */
public record Autocorrelation(double variance, double tau, int window, boolean closed) {
  private static final double S = 2;

  /** Beyond this lag the samples are blocked, which keeps the cost linear in their number. */
  private static final int LONGEST_LAG = 128;

  private static final int BLOCK = 8;

  /** Chain r has the samples starts[r] to starts[r + 1] - 1. */
  public static Autocorrelation of(double[] deltas, int[] starts) {
    double variance = gamma(deltas, starts, 0);
    if (variance == 0) {
      return new Autocorrelation(0, 0.5, 0, true);
    }
    int lastLag = longest(starts) / 2 - 1;
    double sum = 0.5;
    for (int w = 1; w <= lastLag; w++) {
      if (w > LONGEST_LAG) {
        return blocked(deltas, starts, variance);
      }
      sum += gamma(deltas, starts, w) / variance;
      double decay = sum > 0.5 ? S / Math.log((2 * sum + 1) / (2 * sum - 1)) : 0;
      if (decay == 0 || Math.exp(-w / decay) < decay / Math.sqrt((double) w * deltas.length)) {
        return new Autocorrelation(variance, Math.max(sum, 0.5), w, true);
      }
    }
    return new Autocorrelation(variance, sum, Math.max(lastLag, 0), false);
  }

  /** NaN if no chain is longer than the lag. */
  public static double gamma(double[] deltas, int[] starts, int lag) {
    double sum = 0;
    long pairs = 0;
    for (int r = 0; r + 1 < starts.length; r++) {
      int end = starts[r + 1] - lag;
      for (int i = starts[r]; i < end; i++) {
        sum += deltas[i] * deltas[i + lag];
      }
      pairs += Math.max(0, end - starts[r]);
    }
    return sum / (double) pairs;
  }

  /** Sums of blocks have the same total, whose variance is 2 tau Gamma(0) N either way. */
  private static Autocorrelation blocked(double[] deltas, int[] starts, double variance) {
    int[] blockStarts = new int[starts.length];
    for (int r = 1; r < starts.length; r++) {
      blockStarts[r] = blockStarts[r - 1] + (starts[r] - starts[r - 1] + BLOCK - 1) / BLOCK;
    }
    double[] sums = new double[blockStarts[starts.length - 1]];
    for (int r = 0; r + 1 < starts.length; r++) {
      for (int i = starts[r]; i < starts[r + 1]; i++) {
        sums[blockStarts[r] + (i - starts[r]) / BLOCK] += deltas[i];
      }
    }
    Autocorrelation coarse = of(sums, blockStarts);
    double tau = coarse.tau * coarse.variance * sums.length / (variance * deltas.length);
    return new Autocorrelation(variance, tau, coarse.window * BLOCK, coarse.closed);
  }

  private static int longest(int[] starts) {
    int longest = 0;
    for (int r = 1; r < starts.length; r++) {
      longest = Math.max(longest, starts[r] - starts[r - 1]);
    }
    return longest;
  }
}
