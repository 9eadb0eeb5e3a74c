package chainmail.driver.spark;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import chainmail.driver.Program;
import chainmail.io.store.Io;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * A real scheduler in a network of its own, and clients that have Spark 4 and a site's defaults.
 */
record Scheduler(Program daemons, Path folder, Map<String, String> environment)
    implements AutoCloseable {
  static final Path HOME = Path.of("").toAbsolutePath();

  /** {@code kind} is one that .ci/schedulers knows. */
  static Scheduler start(String kind, Path folder, String siteDefaults) throws IOException {
    String spark = System.getenv("CHAINMAIL_SPARK4");
    assumeTrue(
        spark != null && System.getenv("CHAINMAIL_SCHEDULERS") != null,
        "the schedulers need root, and the programs that .ci/run installs");
    Path site = Files.createDirectory(folder.resolve("site"));
    Files.writeString(site.resolve("spark-defaults.conf"), siteDefaults);
    String classPath = System.getProperty("java.class.path");
    Program daemons =
        Program.start(
            folder,
            Map.of(),
            List.of(HOME + "/.ci/schedulers", kind, folder.toString(), classPath));
    try {
      daemons.await(() -> daemons.output().contains("is ready"));
    } catch (AssertionError e) {
      daemons.close();
      throw e;
    }
    return new Scheduler(
        daemons,
        folder,
        Map.of(
            "SPARK_HOME", spark,
            "SPARK_CONF_DIR", site.toString(),
            "SPARK_LOCAL_IP", "127.0.0.1",
            "CHAINMAIL_HOME", HOME.toString(),
            "HOME", folder.toString(),
            "TMPDIR", folder.toString()));
  }

  Scheduler with(String variable, Object value) {
    Map<String, String> changed = new HashMap<>(environment);
    changed.put(variable, value.toString());
    return new Scheduler(daemons, folder, changed);
  }

  /** Starts a client. A list among the words stands for its elements. */
  Program start(Object... words) throws IOException {
    List<String> command =
        Stream.of(words)
            .flatMap(word -> word instanceof List<?> list ? list.stream() : Stream.of(word))
            .map(Object::toString)
            .toList();
    return Program.start(folder, environment, Program.words(folder + "/enter", command));
  }

  /** What a client prints, which must succeed. */
  String run(Object... words) throws IOException {
    return exitsWith(0, words);
  }

  String exitsWith(int status, Object... words) throws IOException {
    try (Program client = start(words)) {
      return client.exitsWith(status).strip();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** For a condition that starts a client each time, and so must not be asked without a pause. */
  static Io.Call<Boolean> leisurely(Io.Call<Boolean> condition) {
    return () -> {
      LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
      return condition.call();
    };
  }

  @Override
  public void close() {
    daemons.close();
  }
}
