package chainmail.driver;

import static chainmail.driver.TestStudy.GAUGE;
import static org.assertj.core.api.Assertions.assertThat;

import chainmail.driver.cli.Chainmail;
import chainmail.io.table.Tables;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever happens to a study's files, no command gives a result that is silently wrong. */
class DamageTest {
  private static final String LOOPS = "measure = [{ kind = wilson-loops, every = 5 }]\n";

  @TempDir static Path shared;
  private static TestStudy whole;

  @TempDir Path folder;

  private enum Mishap {
    LOST("missing"),
    COPIED("foreign"),
    CUT("damaged"),
    FLIPPED("damaged");

    final String problem;

    Mishap(String problem) {
      this.problem = problem;
    }

    /** Returns the file that is at fault. */
    Path befall(Path file) throws IOException {
      byte[] bytes = Files.readAllBytes(file);
      switch (this) {
        case LOST -> Files.delete(file);
        case COPIED -> {
          return Files.copy(file, file.resolveSibling("copy of " + file.getFileName()));
        }
        case CUT -> Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
        case FLIPPED -> {
          bytes[bytes.length / 2] ^= 1;
          Files.write(file, bytes);
        }
      }
      return file;
    }
  }

  @BeforeAll
  static void runInThreeParts() throws IOException {
    whole =
        TestStudy.in(shared, "whole", GAUGE + LOOPS)
            .run("trajectories=6", "measure=[]")
            .run("trajectories=11")
            .run();
    Invocation.of("prune", whole.out(), "--keep-every=10").exitsWith(0);
    whole.estimate("plaquette");
  }

  private static Path secondPart(TestStudy study, String table) throws IOException {
    return study.files("c000000.000002.parquet").stream()
        .filter(file -> file.getParent().endsWith(table))
        .findFirst()
        .orElseThrow();
  }

  @ParameterizedTest
  @EnumSource
  void verifyNamesEachFileOfAStudyAndNoOther(Mishap mishap) throws IOException {
    TestStudy study = whole.copyTo(folder.resolve("copy"));
    List<Path> files =
        study.files("").stream()
            .filter(Files::isRegularFile)
            .filter(file -> !file.toString().matches(".*c00000[12].*"))
            .filter(
                file -> mishap != Mishap.COPIED || file.toString().matches(".*(parquet|ildg|bin)"))
            .filter(file -> mishap != Mishap.LOST || !file.endsWith("analysis.json"))
            .toList();
    assertThat(files).hasSizeGreaterThan(25);
    for (Path file : files) {
      byte[] bytes = Files.readAllBytes(file);
      Path culprit = mishap.befall(file);
      JsonNode rows = Invocation.of("verify", study.out(), "--format=json").exitsWith(1).json();
      assertThat(rows.findValuesAsText("file")).containsExactly(culprit.toString());
      assertThat(rows.findValuesAsText("problem")).containsExactly(mishap.problem);
      Files.deleteIfExists(culprit);
      Files.write(file, bytes);
    }
    assertThat(Invocation.of("verify", study.out(), "--format=json").exitsWith(0).json()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void everyReaderNamesADamagedPart(Mishap mishap) throws IOException {
    TestStudy study = whole.copyTo(folder.resolve("copy"));
    String culprit = mishap.befall(secondPart(study, "trajectories")).toString();
    Invocation analyze = Invocation.of("analyze", study.out(), "--format=json");
    Invocation sql =
        Invocation.of("sql", study.out(), "SELECT count(*) n FROM samples", "--format=json");

    assertThat(
            List.of(
                analyze,
                sql,
                Invocation.of("status", study.out()),
                Invocation.of("report", study.out()),
                Invocation.of("export", study.out(), "--pyerrors", folder.resolve("out")),
                study.command("run"),
                study.command("measure")))
        .allSatisfy(
            command ->
                assertThat(command.exitsWith(1).err())
                    .contains(culprit)
                    .doesNotContain("Exception"));
    if (mishap == Mishap.COPIED) {
      assertThat(analyze.json().get(0).get("samples").asInt())
          .isEqualTo(48)
          .isEqualTo(sql.json().get(0).get("n").asInt());
    } else {
      assertThat(analyze.out() + sql.out()).isEmpty();
      assertThat(Invocation.of("status", study.out()).out())
          .contains("damaged")
          .doesNotContain("done");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"groups/*/c000000/000003", "groups", "measured", "runs/000003", "runs"})
  void publishedRowsGiveAwayALostCommitAndAreNeverReplaced(String lost) throws IOException {
    TestStudy study = whole.copyTo(folder.resolve("copy"));
    FileUtils.deleteDirectory(
        study
            .folder()
            .resolve(lost.replace("*", whole.rows(Tables.ENSEMBLES).get(0).ensemble()))
            .toFile());
    var before = study.listing();

    assertThat(
            List.of(
                study.command("run", "--set=update.steps=9"),
                Invocation.of("analyze", study.out()),
                Invocation.of("sql", study.out(), "SELECT 1")))
        .allSatisfy(
            command -> assertThat(command.exitsWith(1).err()).contains("_manifest.json is missing"))
        .allSatisfy(command -> assertThat(command.out()).isEmpty());
    assertThat(
            Invocation.of("verify", study.out(), "--format=json")
                .exitsWith(1)
                .json()
                .findValuesAsText("file"))
        .allMatch(file -> file.endsWith("_manifest.json"));
    assertThat(study.listing()).isEqualTo(before);
  }

  @Test
  void theOtherChainsOutliveALostPart() throws IOException {
    TestStudy study = whole.copyTo(folder.resolve("copy"));
    Files.delete(secondPart(study, "trajectories"));
    Invocation rest =
        Invocation.of(
            "analyze", study.out(), "--format=json", "--set=analysis.exclude=[{ chains = [0] }]");

    assertThat(rest.exitsWith(1).json().get(0).get("samples").asInt()).isEqualTo(32);
  }

  @Test
  void aStudyOfFormatOneIsCheckedToo() throws IOException {
    TestStudy study =
        new TestStudy(null, "driver/src/test/stored/0.1.0").copyTo(folder.resolve("old"));
    Invocation.of("verify", study.out()).exitsWith(0);
    Path culprit = Mishap.FLIPPED.befall(secondPart(study, "trajectories"));

    assertThat(Invocation.of("analyze", study.out()).exitsWith(1).err())
        .contains(culprit.toString());
  }

  @Test
  void aResultThatCannotBePrintedIsAFailure() throws IOException {
    Writer full = Writer.nullWriter();
    full.close();
    StringWriter err = new StringWriter();
    String[] words = whole.words("plan", "--format=csv").toArray(String[]::new);

    assertThat(Chainmail.execute(new PrintWriter(full), new PrintWriter(err), words)).isEqualTo(1);
    assertThat(err.toString()).contains("could not be written");
  }

  /**
   * Permissions would not stop a test that runs as root, but a file in the place of staging does.
   */
  @Test
  void aReadOnlyStudyStillGivesItsResults() throws IOException {
    TestStudy study = whole.copyTo(folder.resolve("copy"));
    Files.delete(study.folder().resolve("staging"));
    Files.createFile(study.folder().resolve("staging"));
    var before = study.listing();

    assertThat(study.estimate("plaquette"))
        .isEqualTo(whole.estimate("plaquette", "--out", folder.resolve("results")));
    Invocation.of("report", study.out(), "--out", folder.resolve("mine.html")).exitsWith(0);
    assertThat(folder.resolve("mine.html")).content().contains("plaquette");
    assertThat(folder.resolve("results/tables/checks/checks.parquet")).exists();
    assertThat(study.listing()).isEqualTo(before);
    assertThat(Invocation.of("status", study.out(), "--out", folder).exitsWith(2).err())
        .contains("--out has no meaning");
  }
}
