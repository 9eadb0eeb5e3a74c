package chainmail.driver.analysis.reweighting;

import chainmail.driver.analysis.reweighting.ActionHistogram.Sum;
import chainmail.driver.analysis.stats.NoEstimate;
import java.util.ArrayList;
import java.util.List;
import org.hipparchus.linear.Array2DRowRealMatrix;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.linear.RealVector;
import org.hipparchus.linear.SingularValueDecomposition;

/**
 * Ferrenberg and Swendsen's combination of ensembles k with N_k independent samples at beta_k. A
 * sample of action beta s has the weight exp(-beta s) / sum_k N_k exp(f_k - beta_k s) at any beta,
 * where the free energies f_k make the weights at each beta_k sum to exp(-f_k).
 */
public final class MultiHistogram {
  private static final int ITERATIONS = 100;

  /** A bin of one ensemble: its independent samples and their means. */
  private record Bin(double samples, double s, double polyakov, double polyakovSquared) {}

  private final List<Bin> cells = new ArrayList<>();
  private final double[] betas;
  private final double[] samples;
  private final double[] logDenominators;

  /** The ensembles must be in the order of beta, and overlap. */
  public MultiHistogram(List<ActionHistogram> ensembles, int omittedBlock) {
    betas = ensembles.stream().mapToDouble(ActionHistogram::beta).toArray();
    samples = new double[betas.length];
    double[] f = new double[betas.length];
    double origin = ensembles.get(0).mean(Sum.ACTION);
    for (int k = 0; k < betas.length; k++) {
      ActionHistogram ensemble = ensembles.get(k);
      for (int bin = 0; bin < ActionHistogram.BINS; bin++) {
        double count = ensemble.inBin(Sum.COUNT, bin, omittedBlock);
        if (count > 0) {
          samples[k] += count / (2 * ensemble.tau());
          cells.add(
              new Bin(
                  count / (2 * ensemble.tau()),
                  ensemble.inBin(Sum.ACTION, bin, omittedBlock) / count - origin,
                  ensemble.inBin(Sum.POLYAKOV, bin, omittedBlock) / count,
                  ensemble.inBin(Sum.POLYAKOV_SQUARED, bin, omittedBlock) / count));
        }
      }
      if (k > 0) { // df/d beta = mean(s)
        double slope = (ensemble.mean(Sum.ACTION) + ensembles.get(k - 1).mean(Sum.ACTION)) / 2;
        f[k] = f[k - 1] + (slope - origin) * (betas[k] - betas[k - 1]);
      }
    }
    logDenominators = new double[cells.size()];
    solve(f);
  }

  /** The variance of the Polyakov loop's modulus at any beta within the range. */
  public double polyakovVariance(double beta) {
    double largest = Double.NEGATIVE_INFINITY;
    for (int c = 0; c < cells.size(); c++) {
      largest = Math.max(largest, -beta * cells.get(c).s() - logDenominators[c]);
    }
    double z = 0;
    double first = 0;
    double second = 0;
    for (int c = 0; c < cells.size(); c++) {
      Bin cell = cells.get(c);
      double weight = cell.samples() * Math.exp(-beta * cell.s() - logDenominators[c] - largest);
      z += weight;
      first += weight * cell.polyakov();
      second += weight * cell.polyakovSquared();
    }
    return second / z - (first / z) * (first / z);
  }

  /** Newton's method for sum over cells of p_k = N_k, with f_0 = 0 and steps of at most 1. */
  private void solve(double[] f) {
    int unknowns = f.length - 1;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      RealVector excess = new ArrayRealVector(samples, 1, unknowns).mapMultiply(-1);
      RealMatrix jacobian = new Array2DRowRealMatrix(unknowns, unknowns);
      for (int c = 0; c < cells.size(); c++) {
        double[] p = shares(c, f);
        double n = cells.get(c).samples();
        for (int k = 0; k < unknowns; k++) {
          excess.addToEntry(k, n * p[k + 1]);
          for (int l = 0; l < unknowns; l++) {
            jacobian.addToEntry(k, l, n * p[k + 1] * ((k == l ? 1 : 0) - p[l + 1]));
          }
        }
      }
      RealVector step = new SingularValueDecomposition(jacobian).getSolver().solve(excess);
      if (step.getLInfNorm() < 1e-8) {
        return;
      }
      for (int k = 0; k < unknowns; k++) {
        f[k + 1] -= step.getEntry(k) / Math.max(1, step.getLInfNorm());
      }
    }
    throw new NoEstimate("the free energies of the reweighting do not converge");
  }

  /** p_k, the share of ensemble k in a cell's denominator, whose logarithm is stored. */
  private double[] shares(int cell, double[] f) {
    double[] p = new double[f.length];
    double largest = Double.NEGATIVE_INFINITY;
    for (int k = 0; k < f.length; k++) {
      p[k] = f[k] - betas[k] * cells.get(cell).s();
      largest = Math.max(largest, p[k]);
    }
    double sum = 0;
    for (int k = 0; k < f.length; k++) {
      p[k] = samples[k] * Math.exp(p[k] - largest);
      sum += p[k];
    }
    for (int k = 0; k < f.length; k++) {
      p[k] /= sum;
    }
    logDenominators[cell] = largest + Math.log(sum);
    return p;
  }
}
