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
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** submit/slurm on a real Slurm with two nodes, each with two made-up GPUs. */
@Tag("slow")
class SlurmIT {
  /** It commits only when it is stopped. */
  private static final String ENDLESS =
      TestStudy.ENDLESS + "chains = 2, execution.checkpoint_interval = 1h\n";

  @TempDir static Path folder;
  private static Scheduler slurm;

  private record Job(String id) {
    static Job submit(String sbatch, TestStudy study, Object... more) throws IOException {
      List<String> words = study.words("run", more);
      return new Job(
          slurm.run(
              "sbatch",
              "--parsable",
              "--output=job-%j.log",
              List.of(sbatch.split(" ")),
              Scheduler.HOME.resolve("submit/slurm"),
              words.subList(1, words.size())));
    }

    String output() throws IOException {
      Path log = folder.resolve("job-" + id + ".log");
      return Files.exists(log) ? Files.readString(log) : "";
    }

    String record() throws IOException {
      return slurm.run("scontrol", "show", "job", id);
    }

    boolean hasEnded() throws IOException {
      return slurm.run("squeue", "--noheader", "--jobs=" + id).isEmpty();
    }

    /** Fails at once if the job ends first. */
    void await(Io.Call<Boolean> condition) throws IOException {
      slurm.daemons().await(Scheduler.leisurely(() -> hasEnded() || condition.call()));
      assertThat(condition.call()).as(output() + record()).isTrue();
    }

    /** Until its nth start has done trajectories. */
    void awaitWork(int start) throws IOException {
      Pattern working = Pattern.compile("(?s)(^.*?(?<=\n)Stopped at ){" + (start - 1) + "}.*/s, ");
      await(() -> working.matcher(output()).find());
    }

    String endsWith(int status) throws IOException {
      await(this::hasEnded);
      assertThat(record()).as(output()).contains("Restarts=0", "ExitCode=" + status + ":0");
      return output();
    }
  }

  @BeforeAll
  static void startSlurm() throws IOException {
    slurm = Scheduler.start("slurm", folder, "");
    // A site's file: an address for each node, a master of its own, and a last command that fails.
    Files.writeString(
        folder.resolve("site/spark-env.sh"),
        """
    export SPARK_LOCAL_IP=127.0.0.$((2 + SLURM_NODEID)) SPARK_MASTER_HOST=127.0.0.9
    [ -d /nonexistent ] && export UNUSED=1
    """);
  }

  @AfterEach
  void emptyTheQueue() throws IOException {
    slurm.run("scancel", "--quiet", "--user=root");
  }

  @AfterAll
  static void stopSlurm() {
    Stream.ofNullable(slurm).forEach(Scheduler::close);
  }

  @Test
  void aJobIsClosedToOthersRequeuesBeforeItsEndAndCommitsWhenCancelled() throws IOException {
    TestStudy study = TestStudy.in(folder, "queued 12:30 [1]", ENDLESS);
    Job job = Job.submit("--nodes=2 --gpus-per-node=1 --time=40", study);
    job.awaitWork(1);

    job.await(
        Scheduler.leisurely(
            () ->
                Exposure.listeners(slurm).stream()
                        .filter(address -> address.startsWith("127.0.0.1:"))
                        .count()
                    >= 3));
    Exposure.noPageIsOpen(slurm, 3);
    assertThat(Exposure.listeners(slurm))
        .anyMatch(address -> address.startsWith("127.0.0.3:"))
        .noneMatch(address -> address.startsWith("127.0.0.9:"));
    ProcessHandle worker = process("deploy.worker.Worker");
    Exposure.staysSecret(secretOf(worker), slurm, study);
    Exposure.aStrangerIsRefused(
        slurm, commandOf(worker).replaceFirst("(?s).*(spark://[^\0]+).*", "$1"));

    slurm.run("scontrol", "update", "job", job.id(), "EndTime=now+9minutes");
    job.await(() -> job.record().matches("(?s).*JobState=PENDING.*Restarts=1.*"));
    long first = study.committed().getSum();
    assertThat(first).isPositive();

    // StartTime=now skips Slurm's own wait, which keeps a new start apart from the old one's end.
    LockSupport.parkNanos(Duration.ofSeconds(3).toNanos());
    // Ten minutes must be time enough to work.
    slurm.run("scontrol", "update", "job", job.id(), "TimeLimit=10", "StartTime=now");
    job.awaitWork(2);
    slurm.run("scancel", job.id());
    job.await(job::hasEnded);
    assertThat(job.record()).contains("JobState=CANCELLED", "Restarts=1");
    assertThat(study.committed().getSum()).as(job.output()).isGreaterThan(first);
    assertThat(job.output()).doesNotContain(" INFO ", " WARN ");

    String query = "SELECT version(), count(*) FROM trajectories";
    assertThat(slurm.run(Program.LAUNCHER, "sql", study.out(), query, "--format=csv"))
        .containsPattern("(?m)^4\\..*," + study.rows(Tables.TRAJECTORIES).size() + "$")
        .doesNotContain(" INFO ");
    study.isTheStartOfAnUndisturbedRun();
  }

  @Test
  void aWorkerOffersTheMemoryOfTheAllocationAndNotOfTheNode() throws IOException {
    TestStudy study = TestStudy.in(folder, "finite", TestStudy.GAUGE);
    Job job = Job.submit("--gpus=2 --cpus-per-gpu=2 --mem-per-gpu=4G", study, "--verbose");

    // Half of what the driver's 2 GiB and the daemons' 512 MiB leave of 8 GiB.
    assertThat(job.endsWith(0)).contains("with 4 cores, 2.8 GiB RAM", "1408.0 MiB RAM");
    study.hasTheRowsOf(TestStudy.in(folder, "finite-here", TestStudy.GAUGE).run());
  }

  @ParameterizedTest
  @CsvSource({
    "--gpus=1 --cpus-per-task=1, --cpus-per-gpu=2",
    "--gpus=1 --cpus-per-task=2 --mem=2G, --mem=14848M",
    "--gpus=1 --cpus-per-task=2 --mem-per-cpu=1G, --mem=14848M",
    "--cpus-per-task=2, --gpus-per-node"
  })
  void anAllocationThatHoldsNoExecutorIsRefusedAtOnce(String sbatch, String remedy)
      throws IOException {
    Job job = Job.submit(sbatch, TestStudy.in(folder, "small", ENDLESS));

    assertThat(job.endsWith(2)).contains("no executor fits", remedy);
  }

  @Test
  void anAllocationThatWouldLeaveAGpuIdleIsRefused() throws IOException {
    Job job = Job.submit("--gpus=2 --mem=4G", TestStudy.in(folder, "narrow", ENDLESS));
    assertThat(job.endsWith(2)).contains("would leave GPUs idle", "--mem=27136M");
  }

  @Test
  void aJobThatCommitsNothingIsNotRequeued() throws IOException {
    TestStudy study = TestStudy.in(folder, "idle", ENDLESS + "execution.time_limit = 1s");
    Job job = Job.submit("--gpus=1 --cpus-per-gpu=2", study, "--conf=spark.cores.max=1");

    assertThat(job.endsWith(1)).contains("is not requeued");
  }

  private static ProcessHandle process(String type) {
    return slurm
        .daemons()
        .process()
        .descendants()
        .filter(process -> process.info().command().orElse("").endsWith("/java"))
        .filter(process -> Io.get(() -> commandOf(process)).contains(type))
        .findAny()
        .orElseThrow();
  }

  private static String commandOf(ProcessHandle process) throws IOException {
    return Files.readString(Path.of("/proc/" + process.pid(), "cmdline"), ISO_8859_1);
  }

  /** The job's owner can read it. */
  private static String secretOf(ProcessHandle process) throws IOException {
    return Files.readString(Path.of("/proc/" + process.pid(), "environ"), ISO_8859_1)
        .replaceFirst("(?s).*_SPARK_AUTH_SECRET=(\\w+).*", "$1");
  }
}
