package chainmail.driver.spark;

import static org.assertj.core.api.Assertions.assertThat;

import chainmail.driver.Program;
import chainmail.driver.TestStudy;
import chainmail.driver.plan.RunSpec;
import chainmail.driver.progress.Progress;
import chainmail.driver.task.TaskResources;
import chainmail.executor.Devices;
import chainmail.executor.device.DeviceLostException;
import chainmail.io.ensemble.Execution;
import chainmail.io.store.Location;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Faults on a real standalone master with two workers, each with one core and a made-up GPU. The
 * studies have no end until their fault has struck, so no machine is too fast for it.
 */
@Tag("slow")
class ClusterIT {
  private static final String TEXT = TestStudy.ENDLESS + "save_every = 25\n";
  private static final Pattern TWIN =
      Pattern.compile("Starting task 0\\.1 in stage ([2-9]|\\d\\d)");
  private static final Path TARGET = Path.of("driver/target").toAbsolutePath();
  private static final Map<String, String> SETTINGS =
      Map.of(
          "spark.ui.enabled", "false",
          "spark.executor.memory", "512m",
          "spark.executor.resource.gpu.amount", "1",
          "spark.task.resource.gpu.amount", "1");
  private static final List<Program> DAEMONS = new ArrayList<>();

  @TempDir static Path folder;
  private static String master;

  @BeforeAll
  static void startCluster() throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    master = "spark://127.0.0.1:" + port;
    Program first = daemon("master.Master", "127.0.0.1", "--port", "" + port);
    first.await(() -> first.output().contains("ALIVE"));
    for (String host : List.of("127.0.0.1", "127.0.0.2")) {
      daemon("worker.Worker", host, "--cores", "1", "--memory", "1g", "--work-dir", host, master);
    }
    first.await(() -> first.output().split("Registering worker").length == 3);
  }

  private static Program daemon(String type, String host, String... options) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "@" + Path.of("submit/jvm.options").toAbsolutePath(),
                "-Xmx256m",
                "-Dspark.worker.resource.gpu.amount=1",
                "-Dspark.worker.resource.gpu.discoveryScript="
                    + Path.of("submit/find-gpus").toAbsolutePath(),
                "-cp",
                TARGET + "/spark/jars/*",
                "org.apache.spark.deploy." + type,
                "--host",
                host,
                "--webui-port",
                "0"));
    command.addAll(List.of(options));
    Map<String, String> environment =
        Map.of(
            "SPARK_HOME",
            TARGET + "/spark",
            "SPARK_SCALA_VERSION",
            "2.12",
            "SPARK_LOCAL_IP",
            host,
            "CUDA_VISIBLE_DEVICES",
            "0");
    DAEMONS.add(Program.start(folder, environment, command));
    return DAEMONS.get(DAEMONS.size() - 1);
  }

  @AfterAll
  static void stopCluster() {
    DAEMONS.forEach(Program::close);
  }

  /** Every trajectory is a commit, so that faults fall among them. */
  private static Program submit(TestStudy study, String... more) throws IOException {
    List<String> command = new ArrayList<>(List.of(Program.LAUNCHER));
    command.addAll(
        study.words("run", "--master", master, "--set=execution.checkpoint_interval=0s"));
    SETTINGS.forEach((key, value) -> command.add("--conf=" + key + "=" + value));
    command.addAll(List.of(more));
    return Program.start(folder, Map.of("SPARK_LOCAL_IP", "127.0.0.1"), command);
  }

  /** Until every chain has committed so many further trajectories. */
  private static void awaitProgress(Program driver, TestStudy study, int trajectories)
      throws IOException {
    long goal = study.committed().getMax() + trajectories;
    driver.await(() -> study.committed().getMin() >= goal);
  }

  @Test
  void anExecutorIsKilled() throws Exception {
    TestStudy study = TestStudy.in(folder, "executor", TEXT);
    try (Program driver = submit(study)) {
      awaitProgress(driver, study, 30);
      DAEMONS
          .subList(1, 3)
          .forEach(worker -> worker.process().children().forEach(ProcessHandle::destroyForcibly));
      driver.await(() -> driver.output().contains("A task failed"));
      driver.await(() -> driver.output().contains("Device: host (CPU), joins on 127.0.0."));
      awaitProgress(driver, study, 30);
      driver.stop();
    }
    study.isTheStartOfAnUndisturbedRun();
  }

  @Test
  void aDriverWithDynamicAllocationIsKilledAndTheRunResumesOnFewerExecutors() throws Exception {
    TestStudy study = TestStudy.in(folder, "driver", TEXT);
    try (Program driver =
        submit(
            study,
            "--conf=spark.dynamicAllocation.enabled=true",
            "--conf=spark.dynamicAllocation.maxExecutors=2")) {
      awaitProgress(driver, study, 30);
    }
    Program first = DAEMONS.get(0);
    first.await(() -> DAEMONS.stream().allMatch(d -> d.process().children().findAny().isEmpty()));
    String length = "trajectories=" + (study.committed().getMax() + 30);
    try (Program driver =
        submit(
            study,
            "--conf=spark.cores.max=1",
            "--set=execution.checkpoint_interval=1m",
            "--set=" + length)) {
      driver.exitsWith(0);
    }
    study.hasTheRowsOf(TestStudy.in(folder, "undisturbed", TEXT).run(length));
    assertThat(study.folder().resolve("staging")).isEmptyDirectory();
  }

  @Test
  void aTaskHasASpeculativeTwin() throws Exception {
    TestStudy study = TestStudy.in(folder, "twin", TEXT + "chains = 1");
    try (Program driver =
        submit(
            study,
            "--verbose",
            "--conf=spark.cores.max=2",
            "--conf=spark.scheduler.minRegisteredResourcesRatio=1",
            "--conf=spark.speculation=true",
            "--conf=spark.speculation.task.duration.threshold=3s")) {
      driver.await(() -> TWIN.matcher(driver.output()).find());
      awaitProgress(driver, study, 60);
      driver.stop();
    }
    study.isTheStartOfAnUndisturbedRun();
  }

  @Test
  void twoDriversShareOneFolder() throws Exception {
    TestStudy study = TestStudy.in(folder, "two", TEXT);
    try (Program one = submit(study, "--conf=spark.cores.max=1");
        Program other = submit(study, "--conf=spark.cores.max=1")) {
      one.await(() -> study.runs() == 2);
      awaitProgress(other, study, 60);
      one.stop();
      other.stop();
    }
    study.isTheStartOfAnUndisturbedRun();
  }

  @Test
  void aFolderThatTheExecutorsDoNotShareIsRefused() throws Exception {
    TestStudy study =
        new TestStudy(TestStudy.in(folder, "private", TEXT).file(), "/proc/self/cwd/private");
    try (Program driver = submit(study, "--conf=spark.cores.max=1")) {
      assertThat(driver.exitsWith(2)).contains("is not shared with the executors");
    }
    assertThat(folder.resolve("private/runs")).doesNotExist();
  }

  @Test
  void aLostDeviceRetiresItsExecutorAndTheWorkMovesOn() throws IOException {
    String victim = folder.resolve("victim").toString();
    StringWriter log = new StringWriter();
    Map<String, String> settings = new HashMap<>(SETTINGS);
    settings.put(
        "spark.executor.extraClassPath", TARGET + "/chainmail.jar:" + TARGET + "/test-classes");
    RunSpec job = new RunSpec(Location.of(folder), "", 0, 1, Execution.DEFAULT, Long.MAX_VALUE);
    List<Long> survivor;
    try (Signals signals = new Signals(new PrintWriter(log));
        Cluster cluster =
            new Cluster(
                new SparkSettings(Optional.of(master), settings, false),
                Devices.Choice.HOST,
                signals,
                new Progress(new PrintWriter(log), Progress.Style.LINES))) {
      survivor = cluster.once(job, List.of(victim), new LosesTheFirstDevice());
    }

    assertThat(survivor).hasSize(1).doesNotContain(Long.valueOf(Files.readString(Path.of(victim))));
    assertThat(log.toString()).contains("Retiring the executor", "illegal address");
  }

  /** A class of its own, because executors have no JUnit. Returns the id of the process. */
  private static final class LosesTheFirstDevice implements DeviceTask.Work<String, Long> {
    @Override
    public Long run(TaskResources worker, String victim) throws IOException {
      long process = ProcessHandle.current().pid();
      if (Files.exists(Path.of(victim))) {
        return process;
      }
      Files.writeString(Path.of(victim), Long.toString(process));
      throw new DeviceLostException("illegal address");
    }
  }
}
