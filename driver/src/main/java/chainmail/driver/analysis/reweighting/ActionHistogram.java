package chainmail.driver.analysis.reweighting;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * An ensemble condensed for reweighting in beta: its samples are binned by s = S_g / beta, apart
 * for each of a few consecutive blocks, which a jackknife then leaves out in turn.
 */
public final class ActionHistogram implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final int BLOCKS = 20;

  /** Makes a bin about a tenth of a standard deviation wide. */
  static final int BINS = 64;

  /** The sums that are kept for a bin. */
  enum Sum {
    COUNT,
    ACTION,
    POLYAKOV,
    POLYAKOV_SQUARED
  }

  private final double beta;
  private final double tau;
  private final int chains;
  private final Map<Sum, double[]> sums = new EnumMap<>(Sum.class);

  /** Tau is the autocorrelation time of the Polyakov loop's modulus. */
  public ActionHistogram(double beta, double[] action, double[] polyakov, int chains, double tau) {
    this.beta = beta;
    this.tau = tau;
    this.chains = chains;
    Arrays.stream(Sum.values()).forEach(sum -> sums.put(sum, new double[BLOCKS * BINS]));
    DoubleSummaryStatistics range = Arrays.stream(action).summaryStatistics();
    double binsPerUnit = BINS / Math.max(range.getMax() - range.getMin(), Double.MIN_NORMAL * BINS);
    for (int i = 0; i < action.length; i++) {
      int block = (int) ((long) i * BLOCKS / action.length);
      int cell =
          block * BINS + Math.min(BINS - 1, (int) ((action[i] - range.getMin()) * binsPerUnit));
      sums.get(Sum.COUNT)[cell]++;
      sums.get(Sum.ACTION)[cell] += action[i] / beta;
      sums.get(Sum.POLYAKOV)[cell] += polyakov[i];
      sums.get(Sum.POLYAKOV_SQUARED)[cell] += polyakov[i] * polyakov[i];
    }
  }

  public double beta() {
    return beta;
  }

  public double tau() {
    return tau;
  }

  public int chains() {
    return chains;
  }

  /** The sum in one bin, without one block; -1 leaves none out. */
  double inBin(Sum sum, int bin, int omittedBlock) {
    double total = 0;
    for (int block = 0; block < BLOCKS; block++) {
      total += block == omittedBlock ? 0 : sums.get(sum)[block * BINS + bin];
    }
    return total;
  }

  public long samples() {
    return Math.round(total(Sum.COUNT));
  }

  private double total(Sum sum) {
    return Arrays.stream(sums.get(sum)).sum();
  }

  double mean(Sum sum) {
    return total(sum) / total(Sum.COUNT);
  }

  public double polyakovVariance() {
    return mean(Sum.POLYAKOV_SQUARED) - mean(Sum.POLYAKOV) * mean(Sum.POLYAKOV);
  }

  /**
   * The area that two distributions of s share. Their ratio is monotonic, so this is one minus the
   * largest distance between their cumulative distributions.
   */
  public double overlap(ActionHistogram other) {
    List<Step> steps = new ArrayList<>();
    addSteps(steps, 1);
    other.addSteps(steps, -1);
    steps.sort(Comparator.comparingDouble(Step::action));
    double difference = 0;
    double distance = 0;
    for (Step step : steps) {
      difference += step.share();
      distance = Math.max(distance, Math.abs(difference));
    }
    return Math.max(0, 1 - distance);
  }

  private record Step(double action, double share) {}

  private void addSteps(List<Step> steps, int sign) {
    double samples = total(Sum.COUNT);
    for (int bin = 0; bin < BINS; bin++) {
      double count = inBin(Sum.COUNT, bin, -1);
      if (count > 0) {
        steps.add(new Step(inBin(Sum.ACTION, bin, -1) / count, sign * count / samples));
      }
    }
  }
}
