package chainmail.driver.analysis;

import chainmail.driver.analysis.stats.Timeline;
import chainmail.driver.plan.Survey;
import chainmail.io.BadInputException;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.ensemble.Study;
import chainmail.io.store.ChainState;
import chainmail.io.store.Group;
import chainmail.io.store.Location;
import chainmail.io.store.StoredStudy;
import chainmail.io.store.StudyFolder;
import chainmail.io.study.Coordinate;
import chainmail.io.study.Measurement;
import chainmail.io.study.TimeBoundary;
import chainmail.io.table.RowReader;
import chainmail.io.table.Table;
import chainmail.io.table.Tables;
import chainmail.io.table.Tables.ChainRow;
import chainmail.io.table.Tables.MeasurementRow;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/**
 * Reads the published tables of some studies on Spark. Each file is packed into columns where it is
 * read, so only arrays are shuffled.
 */
public final class Studies {
  /** A study, its folder and the groups of its generated chains. */
  public record Source(Location folder, Study study, List<Group> groups) {
    public static Source of(StoredStudy stored) {
      return new Source(stored.folder().location(), stored.study(), stored.groups());
    }
  }

  /** One Parquet file of the study with this index. */
  record TableFile(int study, Location folder, String path) implements Serializable {
    <R extends Record> void read(Table<R> table, Consumer<R> action) throws IOException {
      RowReader.read(table, folder.open().read(path), action);
    }
  }

  /** Which measured rows are wanted. */
  interface Filter extends Serializable {
    boolean wants(MeasurementRow row);
  }

  /** A chain that has failed, and has not been taken up since. */
  record Stop(int chain, ChainState.Failure failure) {}

  private record Born(String ensemble, int chainId, Subject.Origin origin)
      implements Serializable {}

  private final JavaSparkContext spark;
  private final List<Source> sources;

  public Studies(JavaSparkContext spark, List<Source> sources) {
    this.spark = spark;
    this.sources = List.copyOf(sources);
  }

  /** Measurements are pooled by name, so a name must mean the same in all studies. */
  public static void requirePoolable(List<Source> sources) {
    Map<Topic, String> meanings = new HashMap<>();
    for (Source source : sources) {
      for (Ensemble ensemble : source.study().allEnsembles()) {
        for (Measurement m : ensemble.measuring().all()) {
          String meaning = m.kind() + " " + m.parameters();
          String other = meanings.putIfAbsent(new Topic(ensemble.id(), m.name()), meaning);
          if (other != null && !other.equals(meaning)) {
            throw new BadInputException(
                "the measurement %s of %s is %s in %s, but %s in another study; they cannot be pooled"
                    .formatted(m.name(), ensemble.id(), meaning, source.folder(), other));
          }
        }
      }
    }
  }

  public List<Source> sources() {
    return sources;
  }

  JavaSparkContext spark() {
    return spark;
  }

  /** Every ensemble by its id, in order. */
  Map<String, Subject> subjects() throws IOException {
    Map<String, Subject> subjects = new LinkedHashMap<>();
    for (int index = 0; index < sources.size(); index++) {
      Study study = sources.get(index).study();
      String id = StoredStudy.idOf(study);
      for (Ensemble ensemble : study.allEnsembles()) {
        subjects
            .merge(
                ensemble.id(),
                new Subject(ensemble, id, new HashMap<>(), new HashMap<>(), new UpdateLog()),
                (old, added) ->
                    new Subject(
                        old.ensemble(),
                        old.studies() + "+" + id,
                        old.skips(),
                        old.origins(),
                        old.updates()))
            .skips()
            .put(index, ensemble.analysis().skip());
      }
    }
    for (Born chain : rows(Tables.CHAINS, Studies::born).collect()) {
      if (subjects.containsKey(chain.ensemble())) {
        subjects.get(chain.ensemble()).origins().put(chain.chainId(), chain.origin());
      }
    }
    for (UpdateLog.Change change : rows(Tables.UPDATES, UpdateLog.Change::of).collect()) {
      if (subjects.containsKey(change.ensemble())) {
        subjects.get(change.ensemble()).updates().add(change);
      }
    }
    return subjects;
  }

  /**
   * By ensemble. The table of failures cannot tell which were retried, so this asks the journals.
   */
  Map<String, List<Stop>> stops() {
    Map<String, List<Stop>> stops = new HashMap<>();
    for (Source source : sources) {
      Survey survey = Survey.read(StudyFolder.at(source.folder()), source.groups());
      for (Ensemble ensemble : source.study().allEnsembles()) {
        List<Stop> failed = stops.computeIfAbsent(ensemble.id(), id -> new ArrayList<>());
        survey.chains(ensemble.id()).entrySet().stream()
            .filter(chain -> chain.getValue().failed())
            .forEach(chain -> failed.add(new Stop(chain.getKey(), chain.getValue().failure())));
      }
    }
    return stops;
  }

  /** Makes something serialisable of a row of the study with this index. */
  public interface RowMapper<R, T> extends Serializable {
    T apply(int study, R row);
  }

  /** The rows of one of the run's tables. */
  public <R extends Record, T> JavaRDD<T> rows(Table<R> table, RowMapper<R, T> mapper)
      throws IOException {
    String name = table.name();
    Class<R> type = table.rowType();
    return files(table)
        .flatMap(
            file -> {
              List<T> rows = new ArrayList<>();
              file.read(new Table<>(name, type), row -> rows.add(mapper.apply(file.study(), row)));
              return rows.iterator();
            });
  }

  /**
   * All samples, before the cut, of every topic that has some. In periodic time all slices of the
   * flow are alike, so only its totals are read.
   */
  JavaPairRDD<Topic, Histories> histories(Filter wanted) throws IOException {
    Set<String> withEnds = new HashSet<>();
    sources.stream()
        .flatMap(source -> source.study().allEnsembles().stream())
        .filter(ensemble -> ensemble.theory().boundary().time() != TimeBoundary.PERIODIC)
        .forEach(ensemble -> withEnds.add(ensemble.id()));
    Filter filter =
        row ->
            wanted.wants(row)
                && (!row.at().has(Coordinate.FLOW_TIME)
                    || !row.at().has(Coordinate.T)
                    || withEnds.contains(row.ensemble()));
    int partitions = 4 * spark.defaultParallelism();
    return files(Tables.TRAJECTORIES)
        .flatMapToPair(file -> trajectoryBlocks(file).iterator())
        .union(
            files(Tables.MEASUREMENTS)
                .flatMapToPair(file -> measuredBlocks(file, filter).iterator()))
        .groupByKey(partitions)
        .mapValues(
            blocks -> {
              List<Block> all = new ArrayList<>();
              blocks.forEach(all::add);
              return Histories.of(all);
            });
  }

  private JavaRDD<TableFile> files(Table<?> table) throws IOException {
    String folder = "tables/" + table.name();
    List<TableFile> files = new ArrayList<>();
    for (int index = 0; index < sources.size(); index++) {
      Location location = sources.get(index).folder();
      for (String name : location.open().list(folder)) {
        if (name.matches("[^._].*\\.parquet")) {
          files.add(new TableFile(index, location, folder + "/" + name));
        }
      }
    }
    int tasks = Math.max(1, Math.min(files.size(), 2 * spark.defaultParallelism()));
    return spark.parallelize(files, tasks);
  }

  private static Born born(int study, ChainRow row) {
    String parent = Objects.requireNonNullElse(row.parentChecksum(), "");
    return new Born(
        row.ensemble(),
        Timeline.chainId(study, row.chain()),
        new Subject.Origin(row.start(), parent));
  }

  private static List<Tuple2<Topic, Block>> trajectoryBlocks(TableFile file) throws IOException {
    Map<Topic, Block.Builder> blocks = new HashMap<>();
    file.read(
        Tables.TRAJECTORIES,
        row -> {
          Block.Builder block = builder(blocks, new Topic(row.ensemble(), ""));
          long field =
              Timeline.field(Timeline.chainId(file.study(), row.chain()), row.trajectory());
          LinkEstimates.collect(row, block.append(field), block);
        });
    return built(blocks);
  }

  private static List<Tuple2<Topic, Block>> measuredBlocks(TableFile file, Filter filter)
      throws IOException {
    Map<Topic, Block.Builder> blocks = new HashMap<>();
    file.read(
        Tables.MEASUREMENTS,
        row -> {
          if (filter.wants(row)) {
            Block.Builder block = builder(blocks, new Topic(row.ensemble(), row.measurement()));
            long field =
                Timeline.field(Timeline.chainId(file.study(), row.chain()), row.trajectory());
            Key key = new Key(row.observable(), row.at());
            block.add(block.find(field), key, row.value());
          }
        });
    return built(blocks);
  }

  private static Block.Builder builder(Map<Topic, Block.Builder> blocks, Topic topic) {
    return blocks.computeIfAbsent(topic, unused -> new Block.Builder());
  }

  private static List<Tuple2<Topic, Block>> built(Map<Topic, Block.Builder> blocks) {
    return blocks.entrySet().stream()
        .map(block -> new Tuple2<>(block.getKey(), block.getValue().build()))
        .toList();
  }
}
