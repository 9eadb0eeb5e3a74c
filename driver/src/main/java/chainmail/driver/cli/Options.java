package chainmail.driver.cli;

import static java.util.stream.Collectors.toMap;
import static picocli.CommandLine.ScopeType.INHERIT;

import chainmail.driver.catalog.Catalog;
import chainmail.driver.output.Format;
import chainmail.driver.spark.Redaction;
import chainmail.driver.spark.SparkSettings;
import chainmail.executor.Devices;
import chainmail.io.BadInputException;
import chainmail.io.store.Location;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import picocli.CommandLine.Option;

/** The options that every command accepts, before or after its name. */
final class Options {
  @Option(
      names = "--out",
      scope = INHERIT,
      paramLabel = "DIR",
      description = "The study's folder: a path, file: or hdfs: (default: runs/<name>).")
  Optional<String> out = Optional.empty();

  @Option(
      names = "--set",
      scope = INHERIT,
      paramLabel = "KEY=VALUE",
      description = "Replaces a value of the study file, such as theory.beta=2.3.")
  List<String> settings = new ArrayList<>();

  @Option(
      names = "--device",
      scope = INHERIT,
      paramLabel = "auto|cuda|host",
      description = "Where kernels run (default: auto, a GPU if there is one).")
  Devices.Choice device = Devices.Choice.AUTO;

  @Option(
      names = "--master",
      scope = INHERIT,
      paramLabel = "URL",
      description = "The Spark master (default: that of spark-submit, or local[*]).")
  Optional<String> master = Optional.empty();

  @Option(
      names = "--conf",
      scope = INHERIT,
      paramLabel = "spark.KEY=VALUE",
      description = "A Spark setting.")
  Map<String, String> sparkSettings = new LinkedHashMap<>();

  @Option(
      names = "--properties-file",
      scope = INHERIT,
      paramLabel = "FILE",
      description = "Spark settings, such as those in conf/spark.")
  Optional<Path> propertiesFile = Optional.empty();

  @Option(
      names = "--format",
      scope = INHERIT,
      paramLabel = "table|csv|json",
      description = "How the result is printed (default: table).")
  Format format = Format.TABLE;

  @Option(names = "--verbose", scope = INHERIT, description = "Shows Spark's log and stack traces.")
  boolean verbose;

  /** The studies in some folders, with the analysis settings of --set. */
  Catalog catalog(List<String> folders) throws IOException {
    return Catalog.open(folders.stream().map(this::locate).toList(), settings);
  }

  SparkSettings spark() {
    return new SparkSettings(master, allSparkSettings(), verbose);
  }

  /** Hides the secrets among the Spark settings, also if the command could not be parsed. */
  Redaction redaction(List<String> words) {
    try {
      return Redaction.of(words, allSparkSettings());
    } catch (BadInputException reportedElsewhere) {
      return Redaction.of(words, sparkSettings);
    }
  }

  private Map<String, String> allSparkSettings() {
    Properties file = new Properties();
    if (propertiesFile.isPresent()) {
      try (Reader reader = Files.newBufferedReader(propertiesFile.get())) {
        file.load(reader);
      } catch (IOException e) {
        throw new BadInputException("--properties-file: cannot read " + propertiesFile.get(), e);
      }
    }
    Map<String, String> all = new HashMap<>();
    file.stringPropertyNames().forEach(key -> all.put(key, file.getProperty(key).strip()));
    all.putAll(sparkSettings);
    for (String key : all.keySet()) {
      if (!key.startsWith("spark.")) {
        throw new BadInputException(
            key + ": a Spark setting begins with 'spark.'; --set changes the study");
      }
    }
    return all;
  }

  /** A path or URI as typed, with the Hadoop settings of spark-submit and the command line. */
  Location locate(String typed) {
    Map<String, String> all = new HashMap<>();
    System.getProperties().stringPropertyNames().forEach(k -> all.put(k, System.getProperty(k)));
    all.putAll(allSparkSettings());
    String prefix = "spark.hadoop.";
    return Location.of(
        typed,
        all.keySet().stream()
            .filter(key -> key.startsWith(prefix))
            .collect(toMap(key -> key.substring(prefix.length()), all::get)));
  }
}
