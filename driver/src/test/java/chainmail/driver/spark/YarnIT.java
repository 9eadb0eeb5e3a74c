package chainmail.driver.spark;

import static org.assertj.core.api.Assertions.assertThat;

import chainmail.driver.Invocation;
import chainmail.driver.Program;
import chainmail.driver.TestStudy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** submit/yarn on Hadoop's MiniYARNCluster with HDFS, and one node of two made-up GPUs. */
@Tag("slow")
class YarnIT {
  /** As at many sites, executors are allocated dynamically and from zero. */
  private static final String SITE =
      """
      spark.yarn.jars local:%s/jars/*
      spark.dynamicAllocation.enabled true
      spark.shuffle.service.enabled true
      spark.executorEnv.CUDA_VISIBLE_DEVICES 0
      spark.executor.extraJavaOptions -XX:TieredStopAtLevel=1
      spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1
      spark.yarn.am.extraJavaOptions -XX:TieredStopAtLevel=1
      """;

  @TempDir static Path folder;
  private static Scheduler yarn;

  @BeforeAll
  static void startYarn() throws IOException {
    yarn = Scheduler.start("yarn", folder, SITE.formatted(System.getenv("CHAINMAIL_SPARK4")));
  }

  @AfterAll
  static void stopYarn() {
    Stream.ofNullable(yarn).forEach(Scheduler::close);
  }

  private static String submit(int status, String mode, TestStudy study, String... more)
      throws IOException {
    return yarn.exitsWith(
        status,
        Scheduler.HOME.resolve("submit/yarn"),
        mode,
        study.file(),
        List.of("--out", "hdfs:///runs/" + study.folder().getFileName(), "--device=host"),
        "--conf=spark.executor.instances=1",
        List.of(more));
  }

  @Test
  void aStudyOnHdfsBeginsInClusterModeAndIsExtendedInClientMode() throws IOException {
    TestStudy study = TestStudy.in(folder, "both", TestStudy.GAUGE);

    assertThat(submit(0, "cluster", study, "--set=trajectories=7"))
        .contains("Device: host", "plaquette");
    assertThat(submit(0, "client", study)).contains("plaquette").doesNotContain(" INFO ");

    List<Path> logs = new TestStudy(study.file(), folder + "/data").files("/stderr");
    int executors = 0;
    for (Path log : logs) {
      String text = Files.readString(log);
      if (text.contains("Running task")) {
        assertThat(text)
            .contains("authentication enabled")
            .doesNotContain("authentication disabled");
        executors++;
      }
    }
    assertThat(executors).isEqualTo(2);
    String query = "SELECT * FROM trajectories ORDER BY chain, trajectory";
    String local =
        Invocation.of("sql", study.run().out(), query, "--format=csv").exitsWith(0).out();
    assertThat(
            yarn.with("SPARK_HOME", "")
                .run(Program.LAUNCHER, "sql", "hdfs:///runs/both", query, "--format=csv"))
        .endsWith(local.strip());
  }

  @Test
  void aCleanStopInClusterModeIsNoFailure() throws IOException {
    TestStudy study =
        TestStudy.in(folder, "stopped", TestStudy.ENDLESS + "execution.time_limit = 1s");

    assertThat(submit(3, "cluster", study, "--verbose"))
        .contains("final status: SUCCEEDED", "Stopped at a commit with work left");
  }

  /** YARN has diagnostics from the driver's own exception only if Spark was up before it. */
  @Test
  void startFieldsAreReadAfterSparkHasStartedAndAFaultReachesTheUser() throws IOException {
    TestStudy study =
        TestStudy.in(folder, "start", TestStudy.GAUGE + "start.file = \"hdfs:///none\"");

    assertThat(submit(2, "cluster", study, "--verbose"))
        .containsPattern("diagnostics: User class threw exception: .*/none: no such file")
        .contains("final status: FAILED")
        .containsPattern("(?m)^chainmail: .*/none: no such file");
  }
}
