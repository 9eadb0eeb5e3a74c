package chainmail.driver;

import static chainmail.driver.TestStudy.GAUGE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import chainmail.driver.analysis.health.CheckRow;
import chainmail.io.table.Tables;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A field is one sample of the ensemble that made it, however and whenever it is given. */
class ImportTest {
  private static final String TEXT =
      GAUGE + "chains = 2, save_every = 1, update.steps = 2, measure = [{ kind = wilson-loops }]\n";
  private static final String LOOP =
      "SELECT count(*) n, gamma(chain, trajectory, value).error error FROM measured WHERE observable = 'wilson_loop' AND r = 1 AND t = 1";

  @TempDir static Path shared;
  private static TestStudy source;
  private static JsonNode truth;

  @TempDir Path folder;

  @BeforeAll
  static void generate() throws IOException {
    source = TestStudy.in(shared, "source", TEXT).run();
    truth = source.estimate("wilson_loop");
    assertThat(source.rows(Tables.TRAJECTORIES))
        .as("rejections repeat the links")
        .anyMatch(row -> row.thermalised() && !row.accepted());
  }

  private static Invocation measure(TestStudy study, List<Path> files) {
    return study.command("measure", Stream.concat(Stream.of("--fields"), files.stream()).toArray());
  }

  private static List<Path> everySecond(List<Path> files, int first) {
    return IntStream.range(0, files.size())
        .filter(i -> i % 2 == first)
        .mapToObj(files::get)
        .toList();
  }

  private static void isTheTruth(JsonNode estimate) {
    for (String column : List.of("samples", "chains", "value", "error", "tau_int")) {
      assertThat(estimate.get(column).asDouble())
          .as(column)
          .isCloseTo(truth.get(column).asDouble(), within(1e-12));
    }
  }

  private static void isTheTruthInSql(JsonNode row) {
    assertThat(row.get("n").asInt()).isEqualTo(truth.get("samples").asInt());
    assertThat(row.get("error").asDouble()).isCloseTo(truth.get("error").asDouble(), within(1e-12));
  }

  @Test
  void filesKeepTheirChainsOrderAndCutWheneverTheyCome() throws IOException {
    TestStudy study = TestStudy.in(folder, "halves", TEXT + "seed = 8");
    measure(study, everySecond(source.files(".ildg"), 1)).exitsWith(0);
    measure(study, everySecond(source.files(".ildg"), 0)).exitsWith(0);
    isTheTruth(study.estimate("wilson_loop"));
    isTheTruthInSql(study.query(LOOP));
    assertThat(study.rows(CheckRow.TABLE))
        .noneMatch(check -> check.message().contains("0 trajectories"));
    String second = "--set=analysis.exclude=[{ chains = [-2] }]";
    assertThat(study.estimate("wilson_loop", second).get("samples").asInt())
        .isEqualTo(16)
        .isEqualTo(study.query(LOOP, second).get("n").asInt());

    TestStudy twin = TestStudy.in(folder, "twin", TEXT + "seed = 9");
    measure(twin, source.files(".ildg")).exitsWith(0);
    isTheTruth(study.estimate("wilson_loop", twin.out()));
    isTheTruth(study.estimate("wilson_loop", twin.out(), source.out()));
    isTheTruthInSql(study.query(LOOP, twin.out(), source.out()));
  }

  @Test
  void aStudyKnowsItsOwnFieldsInAnyFormat() throws IOException {
    TestStudy study = source.copyTo(folder.resolve("copy"));
    Path single = folder.resolve("single.nersc");
    Invocation.of(
            "field",
            "convert",
            source.files(".ildg").get(9),
            single,
            "--to=nersc",
            "--precision=32")
        .exitsWith(0);

    assertThat(
            measure(
                    study,
                    Stream.concat(source.files(".ildg").stream(), Stream.of(single)).toList())
                .exitsWith(0)
                .err())
        .contains("41 files hold fields that the study has already");
    study.hasTheRowsOf(source);
    Invocation.of("prune", study.out(), "--all").exitsWith(0);
    measure(study, source.files(".ildg")).exitsWith(0);
    isTheTruth(study.estimate("wilson_loop"));
  }

  @Test
  void filesWithoutARecordAreOrderedByName() throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path kept : source.files(".ildg").subList(0, 20)) {
      files.add(
          Files.createDirectories(folder.resolve("part" + files.size() % 2))
              .resolve("n" + files.size()));
      Invocation.of("field", "convert", kept, files.get(files.size() - 1), "--to=hirep")
          .exitsWith(0);
    }
    TestStudy once = TestStudy.in(folder, "once", TEXT);
    TestStudy twice = TestStudy.in(folder, "twice", TEXT);
    measure(once, files).exitsWith(0);
    measure(twice, everySecond(files, 1)).exitsWith(0);
    measure(twice, everySecond(files, 0)).exitsWith(0);

    assertThat(twice.estimate("wilson_loop").get("error").asDouble())
        .isPositive()
        .isCloseTo(once.estimate("wilson_loop").get("error").asDouble(), within(1e-12));
  }

  @Test
  void nerscHeadersOrderFilesAndKeepChainsApart() throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path kept : source.files(".ildg")) {
      if (!kept.toString().matches(".*n0000000[1-4].ildg")) {
        files.add(folder.resolve("n" + 7 * files.size() % 32));
        Invocation.of("field", "convert", kept, files.get(files.size() - 1), "--to=nersc")
            .exitsWith(0);
        Path foreign = files.get(files.size() - 1);
        Files.writeString(
            foreign,
            Files.readString(foreign, ISO_8859_1).replaceAll("CHAINMAIL_ORIGIN.*\n", ""),
            ISO_8859_1);
      }
    }
    TestStudy study = TestStudy.in(folder, "headers", TEXT);
    measure(study, files).exitsWith(0);

    isTheTruth(study.estimate("wilson_loop"));
  }

  @Test
  void aFileGoesToTheSeaThatItRecords() throws IOException {
    List<Path> file = new ArrayList<>(source.files(".ildg").subList(9, 10));
    for (String format : List.of("ildg", "nersc")) {
      file.add(folder.resolve(format));
      Invocation.of(
              "field",
              "convert",
              file.get(0),
              folder.resolve(format),
              "--precision=32",
              "--to",
              format)
          .exitsWith(0);
    }
    for (String other :
        List.of(
            "theory.beta = 9",
            "theory.fermions = [{ flavours = 2, mass = 0.2 }]",
            "scan.beta = [1, 3]")) {
      TestStudy study = TestStudy.in(folder, "other", TEXT + other);
      assertThat(measure(study, file).exitsWith(2).err()).contains(file.get(0).toString(), "_b2_");
      assertThat(study.folder()).doesNotExist();
    }
    TestStudy valence =
        TestStudy.in(
            folder,
            "valence",
            TEXT
                + "scan.beta = [1, 2], theory { fermions = [{ flavours = 0, mass = 0.2 }], fermion_boundary.t = periodic }");
    measure(valence, file).exitsWith(0);
    assertThat(valence.rows(Tables.FIELDS))
        .singleElement()
        .matches(row -> row.ensemble().contains("_b2_"));
  }
}
