package chainmail.io.study;

import static chainmail.io.study.SampleStudies.READER;
import static chainmail.io.study.SampleStudies.assertOneFault;
import static chainmail.io.study.SampleStudies.faults;
import static chainmail.io.study.SampleStudies.study;
import static org.assertj.core.api.Assertions.assertThat;

import chainmail.io.config.Hocon;
import chainmail.io.ensemble.Start;
import chainmail.io.ensemble.Study;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          theory.lattice = 4^4 | theory.lattice = 4x4x4x4
          theory.lattice = 8^3x16 | theory.lattice = 16x8x8x8
          scan.lattice = [6 x 4^3, 4^4] | scan.lattice = [6x4x4x4, 4x4x4x4]
          execution.time_limit = 12:00:00 | execution.time_limit = 12h
          execution.time_limit: 1-00:30:09 | execution.time_limit = 88209s
          name = nf2+1 | name = "nf2+1"
          name = a +1 # b+1 | name = "a +1"
          theory.fermion_boundary.x.theta = 2*pi/3 | theory.fermion_boundary.x.theta = 2pi/3
          theory.beta_convention = 6/g^2 | ''
          scan.beta = [1,2,3] | scan.beta = [1, 2, 3]
          scan.beta = [ 2,4, ] | scan.beta = [2, 4]
          scan.beta = [1,2,3,4] | scan.beta = [1, 2, 3, 4]
          scan.beta = [0,1] | scan.beta = [0, 1]
          scan.beta = [1.5,2, 3] | scan.beta = [1.5, 2, 3]
          scan.beta = [1,2,3,; 4,5] | scan.beta = [1, 2, 3, 4, 5]
          scan.lattice.t = [4,8,6,12] | scan.lattice.t = [4, 8, 6, 12]
          measure = [{kind = point-mesons, position = [1,0,3,2]}] | measure = [{kind = point-mesons, position = [1, 0, 3, 2]}]
          scan.beta = [1]; scan.beta += 2; scan { beta += 3 } | scan.beta = [1, 2, 3]
          scan.beta = [2]; scan { beta = [1] ${scan.beta} } | scan.beta = [1, 2]
          scan.beta = [1]; scan = null; scan.beta = [2] | scan.beta = [2]
          scan.beta = [2]; scan.beta = ${?CHAINMAIL_NO_SUCH_VARIABLE} | scan.beta = [2]
          chains = 3; chains = 2 | chains = 2
          theory { "fermions.0.flavours" = 4 } | theory.fermions = [{ flavours = 4, mass = -0.8 }]
          """)
  void givesTheCleanFilesStudy(String typed, String clean) {
    assertThat(study(typed.replace(';', '\n'))).isEqualTo(study(clean));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          scan.beta = [1,9, 2,3] | scan.beta | decimal comma; write 1.9
          scan.beta = [1,9; 2,3] | scan.beta | decimal comma; write 1.9
          scan.beta = [1,9 2,3] | scan.beta | decimal comma
          scan.beta = [~1,9 # low~2,3~] | scan.beta | decimal comma
          scan.beta = [1,9,2,3] | scan.beta | decimal comma
          scan.beta = [2, 2,5] | scan.beta | write 2.5
          scan.beta = [2,05] | scan.beta | write 2.05
          scan.beta = { from = 1,9, to = 2.1, step = 0.1 } | scan.beta.from | decimal comma
          scan { "fermions.0.mass" = [-0,7] } | scan.fermions.0.mass | write -0.7
          scan.fermions.0.mass = [0,25] | scan.fermions.0.mass | write 0.25
          theory.boundary { time = sf, phi = [-1,5, 1,5] } | theory.boundary.phi | write -1.5
          update.rational_range = [1,5e-3, 100] | update.rational_range | write 1.5e-3
          measure = [{ kind = point-mesons, valence_mass = [0,1] }] | measure.0.valence_mass | write 0.1
          measure = [{ kind = point-mesons, valence_mass = [0,1,0,2] }] | measure.0.valence_mass | write 0.1
          overrides = [{ where.beta = [2,0, 2,5], chains = 2 }] | overrides.0.where.beta | write 2.0
          overrides = [{ where.beta = [1,9,2,3], chains = 2 }] | overrides.0.where | write 1.9
          overrides = [{ where.beta = 2,0, chains = 2 }] | overrides.0.where | write 2.0
          scan.beta = 1.9, 2.0 | theory.beta | a list is written [1.9, 2.0]
          trajectories = 10,000 | trajectories | such as 10000
          trajectories = 1.000.000 | trajectories | such as 1000000
          trajectories = 2,5 | trajectories | whole number
          execution.time_limit = 1,5h | execution.time_limit | write 1.5h
          execution.time_limit = 12:00 | execution.time_limit | HH:MM:SS
          theory.lattice = 4^3 | theory.lattice | 8^4
          name =~update { steps = 4 } | name | has no value
          update { steps = } | update.steps | has no value
          chains 4 | chains 4 | key = value
          measure = [{ kind = flow } | measure | not closed
          name = me@home | name | quotes
          chains = 2 thermalise = 3 | chains | '='
          start.file = hdfs://cluster/n1 | start.file | needs quotes
          theory { fermions = [] } | theory.fermions | drop the value of line 2
          "Theory.Fermions": [] | theory.fermions | set twice
          theory.FERMIONS += { flavours = 0, mass = 1 } | theory.fermions | spelt as there
          theory.fermions.0.mass = 1 | theory.fermions.0.mass | drop the list
          measure += { kind = point-mesons }~measure = [] | measure | set twice
          measure { kind = point-mesons }~measure = [] | measure | set twice
          measure = { kind = flow, until = 1 }~measure = { kind = flow, until = 2 } | measure | set twice
          measure = []~measure { kind = point-mesons } | measure.kind | drop the list
          let { a = [1], b = [2] }~scan.beta = ${let.a}~scan.beta = ${let.b} | scan.beta | set twice
          measure = [{ kind = point-mesons, valence-mass = [1], valence_mass = [2] }] | measure.0.valence_mass | set twice
          scan.lattice = [4^4, 6^4]~scan.lattice.t = [4, 6] | scan.lattice.t | drop the list
          """)
  void isRefusedWithTheKeyAndTheCause(String typed, String key, String reason) {
    assertOneFault(() -> study(typed.replace('~', '\n')), key, reason);
  }

  @Test
  void anIncludingFileReplacesOrExtendsAList() throws IOException {
    write("common.conf", CLEAN + "scan.beta = [5, 6]");
    assertThat(read("include \"common.conf\"\nscan.beta = [7]").ensembles()).hasSize(1);
    assertThat(read("include \"common.conf\"\nscan.beta += 7").ensembles()).hasSize(3);
    assertThat(read("include \"common.conf\"\nScan.Beta = [7]").ensembles()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "let.a = x; let.a = ${let.a}${let.a}",
        "let.a = \"\"; let { a = ${ let.\"a\" }${?let.a} }",
        "let.a = [1]; let.a = ${let.a} ${let.a}",
        "let.a = [1]; let.a += ${let.a}",
        "let.a = [1]; let.a = [{ x = ${let.a}, y { z = ${let.a} } }]",
        "let { a = x, b = x }; let.a = ${let.b}${let.b}, let.b = ${let.a}${let.a}",
        "let.a = x; include \"twice.conf\"",
        "let.in.let.a = x; let.in { include \"twice.conf\" }"
      })
  void aValueThatDoublesItselfIsRefused(String startAndStep) throws IOException {
    write("twice.conf", "let.a = ${let.a}${let.a}");
    String[] parts = startAndStep.split(";", 2);
    Path file = write("s.conf", CLEAN + parts[0] + ("\n" + parts[1]).repeat(40));
    assertOneFault(() -> READER.read(file, List.of()), "", "substitutions make it larger");
  }

  @Test
  void aListMayGrowByManyEntries() throws IOException {
    StringBuilder text = new StringBuilder(CLEAN);
    IntStream.rangeClosed(1, 60).forEach(beta -> text.append("scan.beta += " + beta + "\n"));
    assertThat(read(text.toString()).ensembles()).hasSize(60);
  }

  @Test
  void filesThatAreNoStudyAreNamed() throws IOException {
    Path wide = Files.writeString(folder.resolve("wide"), CLEAN, StandardCharsets.UTF_16);
    Path huge = write("huge", " ".repeat(Hocon.MOST_BYTES + 1));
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
