package chainmail.io.gaugefile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.abort;

import chainmail.io.field.Plaquettes;
import chainmail.io.study.Extents;
import chainmail.io.study.Theory;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Sample files from other projects, which their licences keep out of this repository. */
class PublicFilesTest {
  private static final String SETTING = "CHAINMAIL_PUBLIC_FIELDS";

  @TestFactory
  Stream<DynamicTest> readWithTheirPublishedValues() throws IOException {
    String named = System.getProperty(SETTING, System.getenv(SETTING));
    Path folder = Path.of(named == null ? "../shared/public" : named);
    if (!Files.isDirectory(folder)) {
      String reason = "Public gauge files not tested: no folder " + folder + "; set " + SETTING;
      System.err.println(reason);
      abort(reason);
    }
    Config list =
        ConfigFactory.parseString("files = " + Files.readString(folder.resolve("expected.json")));
    assertThat(list.getConfigList("files")).isNotEmpty();
    return list.getConfigList("files").stream()
        .map(entry -> DynamicTest.dynamicTest(entry.getString("file"), () -> check(folder, entry)));
  }

  private static void check(Path folder, Config expected) {
    Config l = expected.getConfig("lattice");
    Extents lattice = new Extents(l.getInt("t"), l.getInt("x"), l.getInt("y"), l.getInt("z"));
    Theory theory = SampleFields.periodic(expected.getInt("colours"), lattice);
    double tolerance = expected.getDouble("tolerance");
    Path path = folder.resolve(expected.getString("file"));
    try (FieldFile file = FieldFile.open(path, FieldHints.of(theory))) {
      FieldFile.Description summary = file.verify();
      assertThat(file.format().label()).isEqualTo(expected.getString("format"));
      assertThat(summary.plaquette()).isCloseTo(expected.getDouble("plaquette"), within(tolerance));
      if (expected.hasPath("link_trace")) {
        assertThat(summary.linkTrace())
            .isCloseTo(expected.getDouble("link_trace"), within(tolerance));
      }
      assertThat(summary.checksum())
          .isEqualTo(Optional.of("checksum").filter(expected::hasPath).map(expected::getString));
      assertThat(Plaquettes.of(file.load(theory)).mean())
          .isCloseTo(summary.plaquette(), within(1e-6));
    }
  }
}
