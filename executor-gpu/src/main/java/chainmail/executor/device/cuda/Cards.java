package chainmail.executor.device.cuda;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jcuda.driver.CUresult;

/**
 * What Linux knows of NVIDIA's cards. It tells a machine without one from a card whose driver
 * fails, which the driver itself cannot: it answers "no device" in both cases.
 *
 * @param root of the file system
 * @param visible the value of CUDA_VISIBLE_DEVICES
 */
record Cards(Path root, Optional<String> visible) {
  static final String VISIBLE = "CUDA_VISIBLE_DEVICES";

  private static final String NVIDIA = "0x10de";
  private static final String DISPLAY_CONTROLLER = "0x03";

  static Cards ofThisProcess() {
    return new Cards(Path.of("/"), Optional.ofNullable(System.getenv(VISIBLE)));
  }

  /** {@code start} gives the result of cuInit, or nothing if the driver's library is missing. */
  boolean areMeantForUse(Supplier<Optional<Integer>> start) {
    if (visible.filter(list -> !list.matches(" *(\\d+ *(,.*)?|(GPU|MIG)-.+)")).isPresent()) {
      return false; // Hidden on purpose, as by an empty value or -1.
    }
    Optional<Integer> result = start.get();
    if (result.isEmpty()) {
      // A container sees the bus of its host, but device files only for the cards that it is given.
      return list("dev").anyMatch(file -> file.getFileName().toString().matches("nvidia\\d+"));
    }
    boolean noneFound =
        result.get() == CUresult.CUDA_ERROR_NO_DEVICE
            || result.get() == CUresult.CUDA_ERROR_STUB_LIBRARY;
    return !noneFound || list("sys/bus/pci/devices").anyMatch(Cards::isGpu);
  }

  private Stream<Path> list(String folder) {
    return Stream.ofNullable(root.resolve(folder).toFile().listFiles())
        .flatMap(Stream::of)
        .map(File::toPath);
  }

  private static boolean isGpu(Path onBus) {
    try {
      return Files.readString(onBus.resolve("vendor")).startsWith(NVIDIA)
          && Files.readString(onBus.resolve("class")).startsWith(DISPLAY_CONTROLLER);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
