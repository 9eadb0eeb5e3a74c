package chainmail.executor.device.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import chainmail.executor.device.DeviceUnavailableException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With the real compilers of CUDA 13 and 12 side by side. */
@Tag("slow")
class NvrtcChoiceTest {
  private static final String NEW = System.getenv("CHAINMAIL_NVRTC");
  private static final String OLD = System.getenv("CHAINMAIL_NVRTC_12");

  @BeforeAll
  static void needsBoth() {
    assumeTrue(
        NEW != null && OLD != null, "CHAINMAIL_NVRTC and CHAINMAIL_NVRTC_12 name no compilers");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "an H100,                    90,  13000, NVRTC 13, sm_90,    ELF",
    "an H100 with an old driver, 90,  12040, NVRTC 12, sm_90,    ELF",
    "a V100,                     70,  13000, NVRTC 12, sm_70,    ELF",
    "a card of the future,       990, 99000, NVRTC 13, compute_, .entry run"
  })
  void theCardDecides(
      String card,
      int capability,
      int driver,
      String compiler,
      String target,
      String code,
      @TempDir Path folder)
      throws IOException {
    Nvrtc nvrtc = Nvrtc.choose(capability, driver, List.of("/no/libnvrtc.so", NEW, OLD));
    Path file = folder.resolve("kernel");
    nvrtc.compile("extern \"C\" __global__ void run(double* x) { *x = sqrt(*x); }", file);

    assertThat(nvrtc.identity()).as(card).startsWith(compiler).contains("architecture=" + target);
    assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).contains(code);
  }

  @Test
  void aCardThatNoCompilerKnowsIsRefusedWithTheRemedy() {
    assertThatThrownBy(() -> Nvrtc.choose(70, 13_000, List.of(NEW)))
        .isInstanceOf(DeviceUnavailableException.class)
        .hasMessageContainingAll("sm_70", "no longer knows it", "CUDA toolkit 12");
  }
}
