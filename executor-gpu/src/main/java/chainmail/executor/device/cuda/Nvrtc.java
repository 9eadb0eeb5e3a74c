package chainmail.executor.device.cuda;

import chainmail.executor.device.DeviceUnavailableException;
import chainmail.executor.device.KernelCache;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.LongByReference;
import com.sun.jna.ptr.PointerByReference;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** NVIDIA's run-time compiler, of CUDA 12 or 13. It needs no GPU. */
public final class Nvrtc implements KernelCache.Compiler {
  /** JCuda's own binding loads only CUDA 12. */
  private interface Api extends Library {
    int nvrtcVersion(IntByReference major, IntByReference minor);

    int nvrtcGetNumSupportedArchs(IntByReference count);

    int nvrtcGetSupportedArchs(int[] architectures);

    int nvrtcCreateProgram(
        PointerByReference program,
        byte[] source,
        String name,
        int headers,
        Pointer texts,
        Pointer names);

    int nvrtcCompileProgram(Pointer program, int count, String[] options);

    int nvrtcGetProgramLogSize(Pointer program, LongByReference size);

    int nvrtcGetProgramLog(Pointer program, byte[] log);

    int nvrtcGetCUBINSize(Pointer program, LongByReference size);

    int nvrtcGetCUBIN(Pointer program, byte[] cubin);

    int nvrtcGetPTXSize(Pointer program, LongByReference size);

    int nvrtcGetPTX(Pointer program, byte[] ptx);

    int nvrtcDestroyProgram(PointerByReference program);
  }

  private final Api api;
  private final int architecture;
  private final boolean machineCode;
  private final String[] options;

  private Nvrtc(Api api, int architecture, int capability) {
    this.api = api;
    this.architecture = architecture;
    machineCode = architecture == capability;
    String target = (machineCode ? "sm_" : "compute_") + architecture;
    options = new String[] {"--std=c++17", "-default-device", "--gpu-architecture=" + target};
  }

  /**
   * The first installed compiler that knows a card. For a card that is newer than all of them, the
   * best one writes PTX, which the driver then compiles.
   *
   * @param capability of the card, such as 90
   * @param driverVersion the newest CUDA that the driver runs, such as 12040
   */
  public static Nvrtc choose(int capability, int driverVersion) {
    return choose(capability, driverVersion, candidates());
  }

  static Nvrtc choose(int capability, int driverVersion, List<String> files) {
    Optional<Nvrtc> ptx = Optional.empty();
    List<String> unfit = new ArrayList<>();
    UnsatisfiedLinkError missing = null;
    for (String file : files) {
      Api api;
      try {
        api = Native.load(file, Api.class);
      } catch (UnsatisfiedLinkError e) {
        missing = e;
        continue;
      }
      Release version = Release.of(api);
      int nearest = architectures(api).filter(known -> known <= capability).max().orElse(0);
      if (version.major() > driverVersion / 1000) {
        unfit.add(version + " needs a newer driver");
      } else if (nearest == 0) {
        unfit.add(version + " no longer knows it");
      } else if (nearest == capability) {
        return new Nvrtc(api, capability, capability);
      } else if (nearest > ptx.map(Nvrtc::architecture).orElse(0)) {
        ptx = Optional.of(new Nvrtc(api, nearest, capability));
      }
    }
    if (ptx.isPresent()) {
      return ptx.get();
    }
    String cause =
        unfit.isEmpty()
            ? "NVRTC was not found: install the CUDA toolkit 12 or 13"
            : "No NVRTC compiles for this GPU (sm_%s; %s): install the CUDA toolkit 12"
                .formatted(capability, String.join("; ", new LinkedHashSet<>(unfit)));
    throw new DeviceUnavailableException(
        cause + " (or conda-forge's cuda-nvrtc), or name its libnvrtc.so in CHAINMAIL_NVRTC.",
        missing);
  }

  private static List<String> candidates() {
    String named = System.getenv("CHAINMAIL_NVRTC");
    String toolkit = System.getenv().getOrDefault("CUDA_HOME", "/usr/local/cuda") + "/lib64/";
    return named != null
        ? Arrays.stream(named.split(":", -1)).filter(file -> !file.isEmpty()).toList()
        : List.of(
            "libnvrtc.so.13",
            "libnvrtc.so.12",
            toolkit + "libnvrtc.so.13",
            toolkit + "libnvrtc.so.12",
            "/usr/local/cuda-12/lib64/libnvrtc.so.12");
  }

  private static IntStream architectures(Api api) {
    IntByReference count = new IntByReference();
    check(api.nvrtcGetNumSupportedArchs(count));
    int[] architectures = new int[count.getValue()];
    check(api.nvrtcGetSupportedArchs(architectures));
    return IntStream.of(architectures);
  }

  private record Release(int major, int minor) {
    static Release of(Api api) {
      IntByReference major = new IntByReference();
      IntByReference minor = new IntByReference();
      check(api.nvrtcVersion(major, minor));
      return new Release(major.getValue(), minor.getValue());
    }

    @Override
    public String toString() {
      return "NVRTC " + major + "." + minor;
    }
  }

  /** What kernels are compiled for: the card's capability, or an older one. */
  int architecture() {
    return architecture;
  }

  @Override
  public String identity() {
    return Release.of(api) + Arrays.toString(options);
  }

  @Override
  public String suffix() {
    return machineCode ? ".cubin" : ".ptx";
  }

  @Override
  public void compile(String text, Path target) throws IOException {
    PointerByReference handle = new PointerByReference();
    check(
        api.nvrtcCreateProgram(
            handle, Native.toByteArray(text, StandardCharsets.UTF_8), "kernel.cu", 0, null, null));
    try {
      Pointer program = handle.getValue();
      LongByReference size = new LongByReference();
      if (api.nvrtcCompileProgram(program, options.length, options) != 0) {
        check(api.nvrtcGetProgramLogSize(program, size));
        byte[] log = new byte[(int) size.getValue()];
        check(api.nvrtcGetProgramLog(program, log));
        throw new IllegalStateException(
            identity() + " failed on a kernel:\n" + Native.toString(log, StandardCharsets.UTF_8));
      }
      check(
          machineCode ? api.nvrtcGetCUBINSize(program, size) : api.nvrtcGetPTXSize(program, size));
      byte[] code = new byte[(int) size.getValue()];
      check(machineCode ? api.nvrtcGetCUBIN(program, code) : api.nvrtcGetPTX(program, code));
      Files.write(target, code);
    } finally {
      check(api.nvrtcDestroyProgram(handle));
    }
  }

  private static void check(int result) {
    if (result != 0) {
      throw new IllegalStateException("NVRTC error " + result);
    }
  }
}
