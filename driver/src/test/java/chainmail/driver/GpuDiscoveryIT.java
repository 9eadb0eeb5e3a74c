package chainmail.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How GPUs are found, with stand-ins for NVIDIA's driver and for nvidia-smi. */
@Tag("slow")
class GpuDiscoveryIT {
  private static final String JCUDA = "libJCudaDriver-12.6.0-linux-x86_64.so";

  @TempDir Path folder;

  private String run(Map<String, String> environment, List<String> command, int status)
      throws Exception {
    try (Program program = Program.start(folder, environment, command)) {
      return program.exitsWith(status);
    }
  }

  /** A run with {@code --device auto}, where cuInit gives this result and no ordinal is valid. */
  private String runWithDriver(int result, int status, String javaOptions) throws Exception {
    Files.writeString(
        folder.resolve("cuda.cc"),
        "extern \"C\" { int cuInit() { return %s; } int cuDeviceGet() { return 101; } }"
            .formatted(result));
    run(
        Map.of(),
        List.of(
            "c++", "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", "-o", "libcuda.so.1", "cuda.cc"),
        0);
    TestStudy study = TestStudy.in(folder, "auto", TestStudy.GAUGE);
    return run(
        Map.of(
            "LD_LIBRARY_PATH",
            folder.toString(),
            "CUDA_VISIBLE_DEVICES",
            "0",
            "CHAINMAIL_JAVA_OPTIONS",
            javaOptions),
        Program.words(Program.LAUNCHER, study.words("run", "--device=auto")),
        status);
  }

  @Test
  void aDriverThatFailsToStartIsAnErrorWithItsCause() throws Exception {
    assertThat(runWithDriver(803, 2, "")).contains("CUDA_ERROR_SYSTEM_DRIVER_MISMATCH");
    assertThat(folder.resolve("auto")).doesNotExist();
  }

  @Test
  void aMachineWithTheDriversLibraryAndNoCardUsesTheHost() throws Exception {
    assumeFalse(Files.exists(Path.of("/dev/nvidiactl")), "this machine has a card");

    assertThat(runWithDriver(100, 0, "")).contains("Device: host");
  }

  @Test
  void aFileInTheSharedTemporaryFolderIsNotTakenForJCudasLibrary() throws Exception {
    Path shared = Files.createDirectory(folder.resolve("tmp"));
    Files.writeString(shared.resolve(JCUDA), "another user's");

    // The ordinal is asked for only after JCuda has loaded.
    assertThat(runWithDriver(0, 2, "-Djava.io.tmpdir=" + shared))
        .contains("CUDA_ERROR_INVALID_DEVICE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''          |
          3,5,-1,2    | "0","1"
          GPU-b,GPU-a | "0","1"
          MIG-d,MIG-c | "MIG-d","MIG-c"
          0,MIG-c     | "GPU-a","MIG-c"
                      | "GPU-a","MIG-c","MIG-d"
          """)
  void gpusAreCountedAndMigInstancesNamed(String visible, String addresses) throws Exception {
    Path smi =
        Files.writeString(
            folder.resolve("nvidia-smi"),
            """
            #!/bin/sh
            [ "$1" = -L ] || exec echo GPU-a
            echo 'GPU 0: NVIDIA A100 (UUID: GPU-a)'
            echo 'GPU 1: NVIDIA A100 (UUID: GPU-b)'
            echo '  MIG 3g.20gb     Device  0: (UUID: MIG-c)'
            echo '  MIG 3g.20gb     Device  1: (UUID: MIG-d)'
            """);
    assertThat(smi.toFile().setExecutable(true)).isTrue();
    List<String> command = new ArrayList<>(List.of("env", "--unset=CUDA_VISIBLE_DEVICES"));
    if (visible != null) {
      command.add("CUDA_VISIBLE_DEVICES=" + visible);
    }
    command.add(Path.of("submit/find-gpus").toAbsolutePath().toString());

    assertThat(run(Map.of("PATH", folder + ":" + System.getenv("PATH")), command, 0).strip())
        .isEqualTo("{\"name\": \"gpu\", \"addresses\": [%s]}", addresses == null ? "" : addresses);
  }
}
