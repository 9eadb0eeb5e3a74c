package chainmail.driver.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import chainmail.io.gaugefile.FieldFile;
import chainmail.io.gaugefile.FieldOrigin;
import chainmail.io.gaugefile.Ildg;
import chainmail.io.study.Theory;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldCommandsTest {
  private static final Path NERSC = Path.of("conf/validation/milc/x4y6z4t8.nersc");
  private static final Path SU2HMC =
      Path.of("conf/validation/su2hmc/fields/config.b180k1600mu0650j080s04t06.000010");
  private static final Path CHIRAL =
      Path.of("conf/validation/boundaries/fields/chiral-sf-su2.hirep");
  private static final String CHIRAL_THEORY =
      "colours = 2, lattice = 4x4x6x4, beta = 3.2, boundary { time = chiral-sf, ct = 0.95 }";

  @TempDir Path folder;
  private StringWriter out;
  private StringWriter err;

  @Test
  void infoDescribesTheLinksAsStored() {
    assertThat(field("info", NERSC, "--format", "csv")).isZero();
    assertThat(out.toString())
        .startsWith("format,colours,nt,nx,ny,nz,plaquette,link_trace,checksum")
        .containsPattern("nersc,3,8,4,6,4,0\\.502065\\d+,0\\.010266\\d+,ok");
  }

  @ParameterizedTest
  @CsvSource({"ildg, ok", "nersc, ok", "milc, ok", "openqcd, none", "HiRep, none"})
  void convertedFilesHoldTheSameField(String format, String checksum) {
    Path converted = folder.resolve("a $file [1].cfg");
    assertThat(field("convert", NERSC, converted, "--to", format)).isZero();
    Config row = info(converted);
    assertThat(row.getString("format")).isEqualToIgnoringCase(format);
    assertThat(row.getString("checksum")).isEqualTo(checksum);
    assertThat(row.getDouble("plaquette")).isCloseTo(0.5020653994, within(1e-7));
    assertThat(folder.toFile().list()).hasSize(1);
  }

  @Test
  void aFormatWithoutExtentsAsksForThem() {
    assertThat(field("info", SU2HMC)).isEqualTo(2);
    assertThat(err.toString()).contains(SU2HMC.toString(), "--lattice");
    assertThat(field("info", SU2HMC, "--lattice", "6x4x4")).isEqualTo(2);
    assertThat(field("info", SU2HMC, "--lattice", "6x4x4x4")).isZero();
    assertThat(field("info", NERSC, "--lattice", "6x4x4x4")).isEqualTo(2);
    assertThat(err.toString()).contains("8x4x6x4", "contradicts");
  }

  @Test
  void endsAreLaidOutByTheTheory() throws IOException {
    Path stated = folder.resolve("stated");
    assertThat(field("convert", CHIRAL, stated, "--to", "ildg", "--theory", CHIRAL_THEORY))
        .isZero();
    assertThat(info(stated).getInt("nt")).isEqualTo(5);

    Theory theory = Theory.parse(CHIRAL_THEORY);
    Path kept = folder.resolve("kept");
    try (OutputStream stream = Files.newOutputStream(kept)) {
      Ildg.write(
          FieldFile.load(stated, theory),
          new FieldOrigin(theory.toJson(), "e", 0, 1, OptionalLong.empty(), true),
          stream);
    }
    Path padded = folder.resolve("padded");
    assertThat(field("convert", kept, padded, "--to", "hirep")).isZero();
    assertThat(info(padded)).isEqualTo(info(CHIRAL));
  }

  @ParameterizedTest
  @CsvSource({
    "sf-su3-correlators.hirep, openqcd, --theory",
    "sf-su3-correlators.hirep, ildg, --theory",
    "sf-su3-iwasaki.openqcd, hirep, --theory",
    "open-sf-su3-symanzik.openqcd, ildg, --theory",
    "open-su3-symanzik.openqcd, milc, as periodic",
    "open-su2-symanzik.hirep, nersc, as periodic",
    "chiral-sf-su2.hirep, su2hmc, as periodic"
  })
  void aLayoutThatWouldBeMisreadIsNotWritten(String name, String format, String cause) {
    Path converted = folder.resolve("converted");
    assertThat(field("convert", CHIRAL.resolveSibling(name), converted, "--to", format))
        .isEqualTo(2);
    assertThat(err.toString()).contains(name, cause);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void ourLayoutWithoutItsTheoryIsNotPassedOn() {
    Path ours = folder.resolve("ours");
    Path theirs = folder.resolve("theirs");
    assertThat(field("convert", CHIRAL, ours, "--to", "ildg", "--theory", CHIRAL_THEORY)).isZero();
    assertThat(field("convert", ours, theirs, "--to", "hirep")).isEqualTo(2);
    assertThat(field("convert", ours, theirs, "--to", "nersc", "--theory", CHIRAL_THEORY))
        .isEqualTo(2);
    assertThat(field("convert", ours, theirs, "--to", "hirep", "--theory", CHIRAL_THEORY)).isZero();
  }

  @Test
  void anOpenFieldNeedsNoTheoryBetweenCodesThatStoreItAlike() {
    Path open = CHIRAL.resolveSibling("open-su3-symanzik.openqcd");
    assertThat(field("convert", open, folder.resolve("there"), "--to", "hirep")).isZero();
    assertThat(field("convert", folder.resolve("there"), folder.resolve("back"), "--to", "openqcd"))
        .isZero();
    assertThat(info(folder.resolve("back"))).isEqualTo(info(open));
  }

  @Test
  void aRefusedConversionLosesNothing() throws IOException {
    byte[] bytes = Files.readAllBytes(NERSC);
    bytes[bytes.length - 1] ^= 1;
    Path damaged = Files.write(folder.resolve("damaged"), bytes);
    Path existing = Files.writeString(folder.resolve("existing"), "precious");

    assertThat(field("convert", damaged, existing, "--force", "--to", "ildg")).isEqualTo(2);
    assertThat(err.toString()).contains("damaged: wrong checksum");
    assertThat(field("convert", CHIRAL, existing, "--force", "--to", "milc")).isEqualTo(2);
    assertThat(err.toString()).contains("only SU(3)");
    assertThat(field("convert", NERSC, existing, "--force", "--to", "hirep", "--precision", 32))
        .isEqualTo(2);
    assertThat(field("convert", NERSC, folder.resolve("no/such"), "--to", "ildg")).isEqualTo(2);
    assertThat(field("convert", damaged, damaged, "--force", "--to", "ildg", "--ignore-checksum"))
        .isEqualTo(2);
    assertThat(field("convert", NERSC, existing, "--to", "ildg")).isEqualTo(2);
    assertThat(err.toString()).contains("existing: exists", "--force");

    assertThat(existing).hasContent("precious");
    assertThat(damaged).hasBinaryContent(bytes);
    assertThat(folder.toFile().list()).hasSize(2);
    assertThat(field("convert", damaged, existing, "--force", "--to", "ildg", "--ignore-checksum"))
        .isZero();
  }

  private Config info(Path file) {
    assertThat(field("info", file, "--format", "json")).isZero();
    return ConfigFactory.parseString("rows = " + out).getConfigList("rows").get(0);
  }

  private int field(Object... arguments) {
    out = new StringWriter();
    err = new StringWriter();
    String[] words = new String[arguments.length + 1];
    Arrays.setAll(words, i -> i == 0 ? "field" : arguments[i - 1].toString());
    return Chainmail.execute(new PrintWriter(out), new PrintWriter(err), words);
  }
}
