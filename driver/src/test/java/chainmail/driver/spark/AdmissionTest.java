package chainmail.driver.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import chainmail.driver.TestStudy;
import chainmail.driver.plan.RunSpec;
import chainmail.driver.progress.Progress;
import chainmail.executor.Devices;
import chainmail.io.BadInputException;
import chainmail.io.ensemble.Execution;
import chainmail.io.store.Location;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who may join a run, and how many are asked to. */
class AdmissionTest {
  private static final PrintWriter NO_LOG = new PrintWriter(Writer.nullWriter());
  private static final AtomicInteger CHECKS = new AtomicInteger();
  private static final List<List<Integer>> ONE_SHARE = List.of(List.of(1));

  @TempDir Path folder;

  private static Cluster cluster(Signals signals) {
    return new Cluster(
        new SparkSettings(Optional.empty(), Map.of(), false),
        Devices.Choice.HOST,
        signals,
        new Progress(NO_LOG, Progress.Style.LINES));
  }

  private static RunSpec run(Path out, int number) {
    return new RunSpec(Location.of(out), "", 0, number, Execution.DEFAULT, Long.MAX_VALUE);
  }

  @Test
  void aDeviceIsCheckedOnceAndDoesNoWorkIfItFails() {
    try (Signals signals = new Signals(NO_LOG);
        Cluster cluster = cluster(signals)) {
      cluster.checkEachDevice(resources -> CHECKS.incrementAndGet());
      for (int task = 0; task < 2; task++) {
        assertThat(
                cluster.<Integer, Integer>once(
                    run(folder, 1), List.of(1), (resources, share) -> CHECKS.get()))
            .containsExactly(1);
      }

      cluster.checkEachDevice(
          resources -> {
            throw new BadInputException("too small");
          });
      assertThatThrownBy(
              () ->
                  cluster.once(
                      run(folder, 1), List.of(1), (resources, share) -> CHECKS.incrementAndGet()))
          .isInstanceOf(BadInputException.class)
          .hasMessage("too small");
      assertThat(CHECKS).hasValue(1);
    }
  }

  @Test
  void anExecutorThatSeesOnlyAnOldCopyOfTheFolderIsRefused() {
    Path copy = TestStudy.in(folder, "copy", TestStudy.GAUGE).run("trajectories=1").folder();
    try (Signals signals = new Signals(NO_LOG);
        Cluster cluster = cluster(signals)) {
      assertThatThrownBy(() -> cluster.round(run(copy, 2), ONE_SHARE, (resources, share) -> 0))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("is not shared");
      assertThat(cluster.hasCommitted()).isFalse();
    }
  }

  @Test
  void aStandaloneMasterThatDoesNotAnswerIsNamedWithItsSecret() {
    SparkConf conf = new SparkConf().setMaster("spark://head:7077");

    assertThatThrownBy(
            () ->
                Access.connect(
                    conf,
                    unused -> {
                      throw new IllegalStateException("stopped\nat");
                    }))
        .hasMessageContainingAll("stopped)", "spark://head:7077", ".config/chainmail/secrets");
  }

  @ParameterizedTest
  @CsvSource({"4, 100, true, 4", "0, 8, true, 8", "16, 8, true, 8", "0, 2147483647, false, 0"})
  void dynamicAllocationKeepsTheExecutorsThatAreWanted(
      String instances, String most, boolean enabled, int least) {
    String dynamic = "spark.dynamicAllocation.";
    Map<String, String> settings =
        Map.of(
            dynamic + "enabled",
            "true",
            dynamic + "maxExecutors",
            most,
            SparkSettings.EXECUTORS,
            instances);

    SparkConf conf = new SparkSettings(Optional.of("yarn"), settings, false).conf();

    assertThat(conf.getBoolean(dynamic + "enabled", false)).isEqualTo(enabled);
    assertThat(conf.getInt(dynamic + "minExecutors", 0)).isEqualTo(least);
  }
}
