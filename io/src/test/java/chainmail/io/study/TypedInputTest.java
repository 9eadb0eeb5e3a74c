package chainmail.io.study;

import static chainmail.io.study.Studies.READER;
import static chainmail.io.study.Studies.assertOneFault;
import static chainmail.io.study.Studies.faults;
import static org.assertj.core.api.Assertions.assertThat;

import chainmail.io.config.Limits;
import chainmail.io.ensemble.Start;
import chainmail.io.ensemble.Study;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people type and save them. */
class TypedInputTest {
  private static final String CLEAN =
      """
      theory {
        colours = 3
        lattice { t = 16, x = 8, y = 8, z = 8 }
        beta = 5.6
        gauge_action = iwasaki
        fermions = [{ action = exp-clover, flavours = 2, mass = -0.5, csw = 1 }]
      }
      trajectories = 1000
      update.solver.action_tolerance = 1e-11
      execution.time_limit = 90min
      """;

  @TempDir Path folder;

  static Stream<String> sameStudy() {
    return Stream.of(
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\uFEFF" + CLEAN,
        CLEAN.replace(' ', '\t'),
        CLEAN.replace(' ', '\u00A0'),
        CLEAN.toUpperCase(Locale.ROOT),
        CLEAN.replace("gauge_action", "gauge-action").replace("exp-clover", "exp_clover"),
        CLEAN.replace("5.6", "5.6d0").replace("1e-11", "1.D-11"),
        CLEAN.replace("5.6", "+0.56d+1").replace("-0.5", "-.5").replace("1000", "1e3"),
        CLEAN.replace("5.6", "\"5.6\"").replace("1000", "\" 1000\"").replace("-0.5", "−0.5"),
        CLEAN.replace("{ t = 16, x = 8, y = 8, z = 8 }", "= 16x8x8x8"),
        CLEAN.replace("{ t = 16, x = 8, y = 8, z = 8 }", "= 16 × 8 × 8 × 8"),
        "# Schrödinger, β = 5,6\n" + CLEAN,
        CLEAN.replace("  beta = 5.6\n", "") + "Theory.Beta = 5.6",
        CLEAN.replace("1000", "${let.n}") + "let.n = 1000");
  }

  @ParameterizedTest
  @MethodSource
  void sameStudy(String text) throws IOException {
    assertThat(resolved(read(text))).isEqualTo(resolved(read(CLEAN)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"de", "tr", "ar"})
  void theLocaleChangesNothing(String language) throws IOException {
    String clean = resolved(read(CLEAN));
    Locale before = Locale.getDefault();
    try {
      Locale.setDefault(Locale.forLanguageTag(language));
      assertThat(resolved(read(CLEAN.toUpperCase(Locale.ROOT)))).isEqualTo(clean);
    } finally {
      Locale.setDefault(before);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"5,6", "\"5,6\"", "5,6 # comment", "5,6, u0 = 1"})
  void aDecimalCommaIsNamed(String number) throws IOException {
    Path file = write("s.conf", CLEAN.replace("5.6", number));
    assertThat(faults(() -> READER.read(file, List.of())))
        .singleElement()
        .asString()
        .startsWith(file + ":4: ")
        .endsWith("beta: 5,6 has a decimal comma; write 5.6");
  }

  @Test
  void anUnquotedConventionIsNamed() {
    assertOneFault(() -> Theory.parse("beta_convention = 10/g^2"), "beta_convention", "quotes");
  }

  @Test
  void filesThatAreNoStudyAreNamed() throws IOException {
    Path wide = Files.writeString(folder.resolve("wide"), CLEAN, StandardCharsets.UTF_16);
    Path huge = write("huge", " ".repeat(Limits.FILE_BYTES + 1));
    Path deep = write("deep", "a = " + "[".repeat(100_000));
    assertOneFault(() -> READER.read(wide, List.of()), "", "UTF-16");
    assertOneFault(() -> READER.read(huge, List.of()), "", "limit");
    assertOneFault(() -> READER.read(deep, List.of()), "", "limit");
    assertOneFault(() -> READER.read(folder.resolve("absent"), List.of()), "", "no such file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[@, @]", "@@", "{ a = @, b = @ }"})
  void substitutionsThatDoubleAgainAndAgainAreRefused(String twice) throws IOException {
    StringBuilder text = new StringBuilder(CLEAN + "let.v0 = x\n");
    for (int i = 0; i < 40; i++) {
      text.append("let.v" + (i + 1) + " = " + twice.replace("@", "${let.v" + i + "}") + "\n");
    }
    Path file = write("s.conf", text.toString());
    assertOneFault(() -> READER.read(file, List.of()), "", "substitutions make it larger");
  }

  @Test
  void includesAndStartsAreRelativeToTheFile() throws IOException {
    write("common.conf", CLEAN + "start.file = \"fields/../n1\"");
    Study study = read("include \"common.conf\"\nchains = 2");
    assertThat(study.name()).isEqualTo("my.study");
    assertThat(study.ensembles().get(0).start())
        .isEqualTo(new Start.FromFile(folder.resolve("n1").toString()));
  }

  @Test
  void aFaultInAnIncludedFileNamesThatFile() throws IOException {
    Path common = write("common.conf", CLEAN + "chains = 0");
    Path file = write("s.conf", "include file(\"common.conf\")");
    assertThat(faults(() -> READER.read(file, List.of())).get(0).toString())
        .startsWith(common + ":11: chains");
  }

  @ParameterizedTest
  @ValueSource(strings = {"url(\"file:/a\")", "\"file:///a\"", "classpath(\"a\")", "\"s.conf\""})
  void onlyOtherLocalFilesAreIncluded(String target) throws IOException {
    Path file = write("s.conf", "include " + target);
    assertOneFault(() -> READER.read(file, List.of()), "include", "files");
  }

  @Test
  void settingsAreLaidOverTheFile() throws IOException {
    Path file = write("s.conf", CLEAN + "scan.beta = [5, 6]");
    Study study =
        READER.read(
            file,
            List.of(
                "scan.beta=[7, 8, 9]",
                "theory.fermions.0.kappa=0.125",
                "Name=a: b=c",
                "start.file=n1"));
    assertThat(study.name()).isEqualTo("a: b=c");
    assertThat(study.ensembles()).hasSize(3);
    assertThat(study.ensembles().get(0).theory().fermions().get(0).mass()).isZero();
    assertThat(study.ensembles().get(0).start())
        .isEqualTo(new Start.FromFile(Path.of("n1").toAbsolutePath().toString()));
    assertOneFault(() -> READER.read(file, List.of("theory.beta=3")), "theory.beta", "scan.beta");
    assertOneFault(() -> READER.read(file, List.of("chains")), "", "KEY=VALUE");
    assertThat(faults(() -> READER.read(file, List.of("chians=2"))).get(0))
        .hasToString("--set chians=2: chians: unknown key; did you mean chains?");
  }

  /** All but the record of how the update was typed. */
  private static String resolved(Study study) {
    return study.toJson().replaceAll("\"stated_update\":\"[^\"]*\"", "");
  }

  private Study read(String text) throws IOException {
    return READER.read(write("my.study.conf", text), List.of());
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
