package chainmail.driver.sql;

import static java.util.stream.Collectors.joining;

import chainmail.driver.analysis.Studies;
import chainmail.io.BadInputException;
import chainmail.io.ensemble.Study;
import chainmail.io.store.Group;
import chainmail.io.store.Location;
import chainmail.io.store.StoredStudy;
import chainmail.io.table.Table;
import chainmail.io.table.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The published tables of one or more studies. */
public record Catalog(List<StoredStudy> studies) {
  /** Spark's DataSource.GLOB_PATHS_KEY. Escaping would not do: Hadoop's globs fail on a colon. */
  private static final String EXPAND_GLOBS = "__globPaths__";

  private record RandomNumbers(long seed, String ensemble, int firstChain) {}

  /** Needs no Spark. Refuses studies that share random numbers. */
  public static Catalog open(List<Location> folders) throws IOException {
    List<StoredStudy> studies = new ArrayList<>();
    Map<RandomNumbers, Location> owners = new HashMap<>();
    for (Location folder : folders) {
      StoredStudy stored = StoredStudy.open(folder);
      long seed = stored.study().seed().orElseThrow();
      for (Group group : stored.allGroups()) {
        Location other =
            owners.put(new RandomNumbers(seed, group.ensemble(), group.firstChain()), folder);
        if (other != null) {
          throw new BadInputException(
              ("%s and %s share the seed %s and chain %s of %s. Those are the same random numbers,"
                      + " so they cannot be combined.")
                  .formatted(other, folder, seed, group.firstChain(), group.ensemble()));
        }
      }
      studies.add(stored);
    }
    return new Catalog(studies);
  }

  /** With KEY=VALUE settings, such as analysis.skip=300, laid over every ensemble's analysis. */
  public Catalog with(List<String> settings) {
    List<StoredStudy> changed = new ArrayList<>();
    for (StoredStudy stored : studies) {
      Study study = stored.study();
      for (String setting : settings) {
        study = study.withAnalysis(setting);
      }
      changed.add(new StoredStudy(stored.folder(), stored.run(), study));
    }
    return new Catalog(changed);
  }

  /** For the analysis, which pools the chains of equal ensembles. Needs no Spark. */
  public List<Studies.Source> sources() {
    List<Studies.Source> sources = studies.stream().map(Studies.Source::of).toList();
    Studies.requirePoolable(sources);
    return sources;
  }

  /** Registers every table, view and aggregate under its name. */
  public void register(SparkSession spark) throws IOException {
    for (Table<?> table : Tables.ALL) {
      read(spark, table).createOrReplaceTempView(table.name());
    }
    Dataset<Row> pruned = spark.table(Tables.PRUNED.name());
    read(spark, Tables.FIELDS)
        .join(pruned, pruned.columns(), "left_anti")
        .createOrReplaceTempView(Tables.FIELDS.name());
    Views.register(spark, this);
  }

  /** Under this release's schema, so columns that an older file lacks are null. */
  public Dataset<Row> read(SparkSession spark, Table<?> table) throws IOException {
    String folder = "tables/" + table.name();
    DataFrameReader reader = spark.read().option(EXPAND_GLOBS, false).schema(schema(table));
    List<Dataset<Row>> parts = new ArrayList<>();
    for (StoredStudy stored : studies) {
      if (stored.folder().storage().exists(folder)) {
        // One path at a time: with globs off, Spark repeats the rows of a list of paths.
        parts.add(reader.parquet(stored.folder().location().hadoopName() + "/" + folder));
      }
    }
    return parts.stream()
        .reduce(Dataset::union)
        .orElseGet(() -> spark.createDataFrame(List.<Row>of(), schema(table)));
  }

  public static StructType schema(Table<?> table) {
    return StructType.fromDDL(
        table.columns().stream()
            .map(column -> "`" + column.name() + "` " + column.type())
            .collect(joining(", ")));
  }
}
