package chainmail.driver.sql;

import chainmail.driver.analysis.stats.Estimate;
import chainmail.driver.analysis.stats.NoEstimate;
import chainmail.driver.analysis.stats.Quantity;
import chainmail.driver.analysis.stats.Timeline;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;

/**
 * The SQL aggregates gamma(chain, trajectory, value) and gamma_ratio(chain, trajectory, numerator,
 * denominator). Both estimate sum(numerator) / sum(denominator), the first with a denominator of 1.
 *
 * <p>ChainRows of one chain and trajectory are summed into one sample. So noise vectors and time
 * slices are not taken for independent, and equally numbered chains of two studies still give a
 * right error.
 */
public final class GammaAggregate extends Aggregator<Row, GammaAggregate.Chains, Row> {
  private static final long serialVersionUID = 1L;
  private static final String KEYS = "chain STRING, trajectory BIGINT, ";
  private static final String RESULT =
      "mean DOUBLE, error DOUBLE, tau_int DOUBLE, samples BIGINT, reason STRING";

  /** The rows so far, by chain. Public for Spark's encoder. */
  public static final class Chains implements Serializable {
    private static final long serialVersionUID = 1L;

    private final TreeMap<String, ChainRows> chains = new TreeMap<>();

    private ChainRows of(String chain) {
      return chains.computeIfAbsent(chain, unused -> new ChainRows());
    }
  }

  private static final class ChainRows implements Serializable {
    private static final long serialVersionUID = 1L;

    private long[] trajectories = new long[4];
    private double[] numerators = new double[4];
    private double[] denominators = new double[4];
    private int size;

    void add(long trajectory, double numerator, double denominator) {
      if (size == trajectories.length) {
        trajectories = Arrays.copyOf(trajectories, size + size / 2);
        numerators = Arrays.copyOf(numerators, trajectories.length);
        denominators = Arrays.copyOf(denominators, trajectories.length);
      }
      trajectories[size] = trajectory;
      numerators[size] = numerator;
      denominators[size++] = denominator;
    }
  }

  private GammaAggregate() {}

  public static void register(SparkSession spark) {
    register(spark, "gamma", "value DOUBLE");
    register(spark, "gamma_ratio", "numerator DOUBLE, denominator DOUBLE");
  }

  private static void register(SparkSession spark, String name, String values) {
    Encoder<Row> input = Encoders.row(StructType.fromDDL(KEYS + values));
    spark.udf().register(name, functions.udaf(new GammaAggregate(), input));
  }

  @Override
  public Chains zero() {
    return new Chains();
  }

  /** Like SQL's own aggregates, it passes over rows with a null. */
  @Override
  public Chains reduce(Chains samples, Row row) {
    if (!row.anyNull()) {
      double denominator = row.size() > 3 ? row.getDouble(3) : 1;
      samples.of(row.getString(0)).add(row.getLong(1), row.getDouble(2), denominator);
    }
    return samples;
  }

  @Override
  public Chains merge(Chains samples, Chains more) {
    for (Map.Entry<String, ChainRows> chain : more.chains.entrySet()) {
      ChainRows into = samples.of(chain.getKey());
      ChainRows rows = chain.getValue();
      for (int i = 0; i < rows.size; i++) {
        into.add(rows.trajectories[i], rows.numerators[i], rows.denominators[i]);
      }
    }
    return samples;
  }

  @Override
  public Row finish(Chains samples) {
    long[] fields = new long[samples.chains.values().stream().mapToInt(rows -> rows.size).sum()];
    int row = 0;
    int chain = 0;
    for (ChainRows rows : samples.chains.values()) {
      long first = Arrays.stream(rows.trajectories, 0, rows.size).min().orElse(0);
      for (int i = 0; i < rows.size; i++) {
        long offset = rows.trajectories[i] - first;
        if (offset >>> Integer.SIZE != 0) {
          return RowFactory.create(null, null, null, null, "a chain spans over 2^32 trajectories");
        }
        fields[row++] = Timeline.field(chain, offset);
      }
      chain++;
    }
    long[] distinct = Timeline.distinct(fields);
    double[] numerators = new double[distinct.length];
    double[] denominators = new double[distinct.length];
    row = 0;
    for (ChainRows rows : samples.chains.values()) {
      for (int i = 0; i < rows.size; i++) {
        int sample = Arrays.binarySearch(distinct, fields[row++]);
        numerators[sample] += rows.numerators[i];
        denominators[sample] += rows.denominators[i];
      }
    }
    return result(new Timeline(distinct), numerators, denominators);
  }

  @Override
  public Encoder<Chains> bufferEncoder() {
    return Encoders.javaSerialization(Chains.class);
  }

  @Override
  public Encoder<Row> outputEncoder() {
    return Encoders.row(StructType.fromDDL(RESULT));
  }

  private static Row result(Timeline timeline, double[] numerators, double[] denominators) {
    long samples = timeline.size();
    try {
      Estimate.requireSamples(timeline.size());
      Quantity denominator = Quantity.mean(timeline, denominators).requireSignal("the denominator");
      Estimate e = Estimate.of(Quantity.mean(timeline, numerators).over(denominator));
      return RowFactory.create(e.value(), e.error(), e.tau() * timeline.spacing(), samples, null);
    } catch (NoEstimate e) {
      return RowFactory.create(null, null, null, samples, e.getMessage());
    }
  }
}
