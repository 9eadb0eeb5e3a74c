package chainmail.driver.spark;

import static org.assertj.core.api.Assertions.assertThat;

import chainmail.driver.Program;
import chainmail.driver.TestStudy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** submit/standalone on Spark 4, with the commands of the manual. */
@Tag("slow")
class StandaloneIT {
  private static final Path STANDALONE = Scheduler.HOME.resolve("submit/standalone");
  private static final String MASTER = "spark://localhost:7077";
  private static final List<String> OPTIONS =
      List.of(
          "--master", MASTER, "--properties-file", Scheduler.HOME + "/conf/spark/standalone.conf");

  @Test
  void theClusterServesItsOwnerAndNobodyElse(@TempDir Path folder) throws Exception {
    String site = "spark.app.name from-the-site\nspark.executor.cores 64\nspark.authenticate false";
    try (Scheduler network = Scheduler.start("none", folder, site);
        Program worker = startWorker(network);
        Program master = network.start(STANDALONE, "master", "--host", "127.0.0.1")) {
      master.await(() -> master.output().contains("Registering worker"));
      Path secret = folder.resolve(".config/chainmail/secrets/127.0.0.1:7077");
      assertThat(Files.getPosixFilePermissions(secret))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));

      TestStudy study = TestStudy.in(folder, "own", TestStudy.ENDLESS);
      try (Program driver = network.start(Program.LAUNCHER, study.words("run"), OPTIONS)) {
        driver.await(() -> driver.output().contains("/s, "));
        Exposure.noPageIsOpen(network, 2);
        Exposure.staysSecret(Files.readString(secret), network, study);
        driver.stop();
      }
      assertThat(master.output()).contains("Registering app from-the-site");
      Exposure.aStrangerIsRefused(network, MASTER);

      String length = "--set=trajectories=" + (study.committed().getMax() + 5);
      network.run(
          Program.LAUNCHER,
          study.words("run", length),
          OPTIONS,
          "--conf=spark.submit.deployMode=cluster",
          "--conf=spark.standalone.submit.waitAppCompletion=true");
      assertThat(study.runs()).as(worker.output()).isEqualTo(2);
      study.isTheStartOfAnUndisturbedRun();
    }
  }

  private static Program startWorker(Scheduler network) throws IOException {
    return network
        .with("CUDA_VISIBLE_DEVICES", "0")
        .start(STANDALONE, "worker", MASTER, "--cores", 3, "--memory", "16g");
  }
}
