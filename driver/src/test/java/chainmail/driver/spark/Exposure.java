package chainmail.driver.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import chainmail.driver.Program;
import chainmail.driver.TestStudy;
import chainmail.io.store.Io;
import chainmail.io.table.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What another user can reach of a standalone cluster that a test has started. */
final class Exposure {
  private static final Pattern JAVA_LISTENER =
      Pattern.compile("([\\d.]+|\\*|::)]?:(\\d+) .*\"java\"");

  private Exposure() {}

  /** No port of Spark serves a page or takes a submission. Those for pages refuse every request. */
  static void noPageIsOpen(Scheduler cluster, int daemons) throws IOException {
    List<String> listeners = listeners(cluster);
    assertThat(listeners).allMatch(address -> address.startsWith("127."));
    List<String> pages =
        listeners.stream()
            .map(address -> address + " " + Io.get(() -> httpStatus(cluster, address)))
            .filter(answer -> !answer.endsWith(" 000"))
            .toList();
    assertThat(pages).hasSize(daemons).allMatch(answer -> answer.matches("127.0.0.1:\\d+ 414"));
  }

  /** As ADDRESS:PORT. */
  static List<String> listeners(Scheduler cluster) throws IOException {
    return JAVA_LISTENER
        .matcher(cluster.run("ss", "-ltnpH"))
        .results()
        .map(found -> found.group(1) + ":" + found.group(2))
        .toList();
  }

  private static String httpStatus(Scheduler cluster, String address) throws IOException {
    String curl = "curl -s --noproxy '*' -m 20 -o /dev/null -w '%{http_code}' $0 || true";
    return cluster.run("sh", "-c", curl, address);
  }

  /** A driver from another home, and so without the secret, gets no further than the door. */
  static void aStrangerIsRefused(Scheduler cluster, String master) throws IOException {
    Path home = Files.createTempDirectory(cluster.folder(), "stranger");
    TestStudy study = TestStudy.in(home, "stranger", TestStudy.GAUGE);
    try (Program stranger =
        cluster
            .with("HOME", home)
            .with("SPARK_HOME", "")
            .start(Program.LAUNCHER, study.words("run", "--master", master, "--verbose"))) {
      stranger.await(() -> stranger.output().contains("Failed to connect to master"));
      assertThat(stranger.output())
          .containsPattern("Unknown challenge message|Expected SaslMessage");
    }
  }

  /** The secret is in no command line, in no log in the cluster's folder, and in no table. */
  static void staysSecret(String secret, Scheduler cluster, TestStudy study) throws IOException {
    assertThat(secret).hasSize(64);
    assertThat(cluster.run("ps", "-eww", "-o", "args"))
        .contains("ExecutorBackend")
        .doesNotContain(secret);
    assertThat(study.rows(Tables.RUNS).toString()).contains("chainmail run").doesNotContain(secret);
    List<Path> logs =
        new TestStudy(study.file(), cluster.folder().toString())
            .files("").stream()
                .filter(file -> file.toString().matches(".*(\\.log|stderr|stdout)"))
                .toList();
    for (Path log : logs) {
      assertThat(Files.readString(log, ISO_8859_1)).as("%s", log).doesNotContain(secret);
    }
  }
}
