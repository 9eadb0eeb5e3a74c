package chainmail.driver.analysis.stats;

import java.util.List;
import org.hipparchus.linear.DiagonalMatrix;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.QRDecomposition;
import org.hipparchus.linear.RealMatrix;

/**
 * An uncorrelated fit that minimises sum_k (y_k - sum_j X_kj p_j)^2 / error_k^2. Its parameters are
 * linear in the data, so they carry the data's fluctuations with all their correlations.
 */
public final class LeastSquares {
  /** The weight of exact data. */
  private static final double SMALLEST_ERROR = 1e-12;

  private LeastSquares() {}

  /** The best p_j for the design X, which has one row for each datum and independent columns. */
  public static Quantity parameter(int j, double[][] design, List<Quantity> data) {
    DiagonalMatrix weights =
        new DiagonalMatrix(
            data.stream().mapToDouble(y -> 1 / Math.max(y.naiveError(), SMALLEST_ERROR)).toArray());
    RealMatrix weighted = weights.multiply(MatrixUtils.createRealMatrix(design));
    double[] response = new QRDecomposition(weighted).getSolver().solve(weights).getRow(j);
    Quantity sum = data.get(0).times(response[0]);
    for (int k = 1; k < response.length; k++) {
      sum = sum.plus(response[k], data.get(k));
    }
    return sum;
  }
}
