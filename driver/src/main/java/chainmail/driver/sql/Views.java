package chainmail.driver.sql;

import chainmail.driver.analysis.EstimateRow;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.store.Group;
import chainmail.io.store.StoredStudy;
import chainmail.io.study.TheoryValues;
import chainmail.io.table.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** What SQL offers beyond the tables of a run. */
final class Views {
  private static final String AFTER_CUT =
      "SELECT * FROM %s JOIN ensembles USING (study, ensemble) WHERE trajectory > skip OR chain = "
          + Group.IMPORTED_CHAIN;

  private Views() {}

  /**
   * Adds {@code estimates}, the views {@code samples} and {@code measured} and the aggregates, and
   * widens {@code ensembles} by the cut and every value of the theory. The catalog's tables must be
   * registered.
   */
  static void register(SparkSession spark, Catalog catalog) throws IOException {
    catalog.read(spark, EstimateRow.TABLE).createOrReplaceTempView(EstimateRow.TABLE.name());
    catalog
        .read(spark, Tables.ENSEMBLES)
        .join(values(spark, catalog), new String[] {"study", "ensemble"})
        .createOrReplaceTempView(Tables.ENSEMBLES.name());
    spark.sql(AFTER_CUT.formatted("trajectories")).createOrReplaceTempView("samples");
    spark.sql(AFTER_CUT.formatted("measurements")).createOrReplaceTempView("measured");
    GammaAggregate.register(spark);
  }

  private static Dataset<Row> values(SparkSession spark, Catalog catalog) {
    Map<String, DataType> types = new TreeMap<>();
    for (StoredStudy stored : catalog.studies()) {
      for (Ensemble ensemble : stored.study().allEnsembles()) {
        ensemble.values().integers().keySet().forEach(p -> types.put(p, DataTypes.IntegerType));
        ensemble.values().reals().keySet().forEach(p -> types.put(p, DataTypes.DoubleType));
        ensemble.values().words().keySet().forEach(p -> types.put(p, DataTypes.StringType));
      }
    }
    Tables.ENSEMBLES.columns().forEach(column -> types.remove(column.name()));
    StructType schema = StructType.fromDDL("study STRING, ensemble STRING, skip INT");
    for (Map.Entry<String, DataType> value : types.entrySet()) {
      schema = schema.add(column(value.getKey()), value.getValue());
    }
    List<Row> rows = new ArrayList<>();
    for (StoredStudy stored : catalog.studies()) {
      for (Ensemble ensemble : stored.study().allEnsembles()) {
        List<Object> cells =
            new ArrayList<>(List.of(stored.id(), ensemble.id(), ensemble.analysis().skip()));
        types.keySet().forEach(path -> cells.add(cell(ensemble.values(), path)));
        rows.add(RowFactory.create(cells.toArray()));
      }
    }
    return spark.createDataFrame(rows, schema);
  }

  /** In {@code samples}, gauge_action is the measured action, so the theory's key gets a suffix. */
  private static String column(String path) {
    return path.equals("gauge_action") ? "gauge_action_name" : TheoryValues.column(path);
  }

  private static Object cell(TheoryValues values, String path) {
    if (values.integers().containsKey(path)) {
      return values.integers().get(path);
    }
    return values.reals().containsKey(path) ? values.reals().get(path) : values.words().get(path);
  }
}
