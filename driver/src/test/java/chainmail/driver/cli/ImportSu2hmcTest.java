package chainmail.driver.cli;

import static org.assertj.core.api.Assertions.assertThat;

import chainmail.io.config.Section;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.ensemble.Start;
import chainmail.io.ensemble.StudyReader;
import chainmail.io.study.MeasurementKind;
import chainmail.io.study.Theory;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportSu2hmcTest {
  private static final String CLEAN = "0.1 1.9 0.168 0.04 0.0 0.3 0.0 8 700 1 50 0\n";

  @TempDir Path folder;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private record Condensates(String name) implements MeasurementKind {
    @Override
    public void read(Section keys, Theory theory) {}
  }

  @Test
  void givesTheStudyOfTheReferenceRun() throws IOException {
    Ensemble ensemble =
        study(Files.readString(Path.of("conf/validation/su2hmc/dense-hmc-mu0.3-j0.04.midout")));
    assertThat(ensemble.theory())
        .isEqualTo(
            Theory.parse(
                "colours = 2, lattice { t = 6, x = 4, y = 4, z = 4 }, beta = 1.9, fermions = [{action"
                    + " = wilson, flavours = 2, kappa = 0.168, mu = 0.3, diquark_source = 0.04}]"));
    assertThat(ensemble.update().length()).isEqualTo(1.6);
    assertThat(ensemble.update().steps()).isEqualTo(8);
    assertThat(ensemble.trajectories()).isEqualTo(700);
    assertThat(ensemble.keeping().every()).isEqualTo(50);
    assertThat(ensemble.start()).isEqualTo(new Start.Hot());
  }

  @Test
  void halvesTheCloverCoefficientAndNamesTheFieldToResume() throws IOException {
    Ensemble ensemble = study("0.05 1.9 0.14 0.1 2.0 0.4 0 10 5 0 1 100");
    assertThat(ensemble.theory().fermions().get(0).csw()).isEqualTo(1);
    assertThat(((Start.FromFile) ensemble.start()).path())
        .endsWith("config.b190k1400mu0400j100c200s04t06.000100");
  }

  @Test
  void readsTheFileAsPeopleSaveIt() throws IOException {
    String saved = "\uFEFF\r\n1.0d-1\t+1.90\r\n.168\u00a04E-2 0 0.3 0. 8 700.0 1 50 0\r\ndt beta";
    assertThat(study(saved)).isEqualTo(study(CLEAN));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0.1 1.9 0.168 0.04 0.0 0.3 0.0 8 700 | found 9 of 12, so number 10 (istart) is missing",
        "0.1 1.9 0.168 0.04 0 0.3 0 8 700 1 50\\ndt beta | midout:2: number 12 (iread)",
        "0.1 1.9 kappa 0.04 0 0.3 0 8 700 1 50 0 | number 3 (akappa) of 12 must be a number, but is 'kappa'",
        "0,1 1,9 0,168 0,04 0 0,3 0 8 700 1 50 0 | number 1 (dt) of 12 must be a number, without commas",
        "0.1 1.9 0.168 0.04 0 NaN 0 8 700 1 50 0 | number 6 (fmu)",
        "0.1 1.9 0.168 0.04 0 0.3 0 8.5 700 1 50 0 | (stepl) of 12 must be a whole number",
        "0.1 1.9 0.168 0.04 0 0.3 0 0 700 1 50 0 | (stepl) of 12 must be positive",
        "0.1 -1.9 0.168 0.04 0 0.3 0 8 700 1 50 0 | theory.beta"
      })
  void refusesWithThePosition(String text, String message) throws IOException {
    assertThat(run(text.translateEscapes())).isEqualTo(2);
    assertThat(err.toString()).contains("midout", message);
    assertThat(out.toString()).isEmpty();
  }

  private Ensemble study(String midout) throws IOException {
    out.getBuffer().setLength(0);
    assertThat(run(midout)).as(err::toString).isZero();
    return new StudyReader(List.of(new Condensates("condensates")))
        .parse(out.toString())
        .ensembles()
        .get(0);
  }

  private int run(String midout) throws IOException {
    String path = Files.writeString(folder.resolve("midout"), midout).toString();
    return Chainmail.execute(
        new PrintWriter(out),
        new PrintWriter(err),
        "import",
        "su2hmc",
        path,
        "--lattice",
        "6x4x4x4");
  }
}
