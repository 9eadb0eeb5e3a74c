package chainmail.executor.device.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import chainmail.executor.device.DeviceLostException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CardsTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    // case, vendor on the bus, device file, CUDA_VISIBLE_DEVICES, result of cuInit, takes the GPU
    "a laptop,                           0x8086, null,    ,      ,    false",
    "a login node with the library,      0x8086, null,    ,      100, false",
    "a toolkit's stub and no card,       0x8086, null,    ,      34,  false",
    "a container that was given no card, 0x10de, null,    ,      ,    false",
    "a hidden card,                      0x10de, nvidia0, '',    100, false",
    "a hidden card with a broken driver, 0x10de, nvidia0, -1,    803, false",
    "a working card,                     0x10de, nvidia0, '0,1', 0,   true",
    "a driver of the wrong version,      0x10de, nvidia0, ,      803, true",
    "a kernel module that did not load,  0x10de, null,    ,      100, true",
    "a card without the library,         0x10de, nvidia0, ,      ,    true"
  })
  void theHostServesOnlyWhereThereIsNoCard(
      String name,
      String vendor,
      String file,
      String visible,
      Integer result,
      boolean gpu,
      @TempDir Path root)
      throws IOException {
    Path onBus = Files.createDirectories(root.resolve("sys/bus/pci/devices/0000:01:00.0"));
    Files.writeString(onBus.resolve("vendor"), vendor + "\n");
    Files.writeString(onBus.resolve("class"), "0x030200\n");
    Files.createFile(Files.createDirectory(root.resolve("dev")).resolve(file));

    Cards cards = new Cards(root, Optional.ofNullable(visible));

    assertThat(cards.areMeantForUse(() -> Optional.ofNullable(result))).as(name).isEqualTo(gpu);
  }

  /** Those of which cuda.h says that the process must be started again, and two more. */
  @ParameterizedTest
  @ValueSource(ints = {214, 226, 700, 702, 714, 715, 716, 717, 718, 719, 721, 810, 911, 999})
  void anErrorThatRuinsTheContextLosesTheDevice(int result) {
    assertThatThrownBy(() -> Driver.check(result))
        .isInstanceOf(DeviceLostException.class)
        .hasMessageMatching(".*(CUDA_ERROR_\\w+|error " + result + ").*");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 701, 801})
  void otherErrorsDoNot(int result) {
    assertThatThrownBy(() -> Driver.check(result)).isExactlyInstanceOf(IllegalStateException.class);
  }
}
