package chainmail.executor.device;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One instance of a kernel.
 *
 * @param files under {@code kernels/} among the resources
 * @param function its name, with template arguments
 * @param threads in a block, which fixes the shape of its sums
 * @param residentBlocks how many blocks a GPU's multiprocessor must hold, which caps the registers
 * @param lattice a C++ {@code Lattice}, which a GPU compiles in and the host ignores
 * @param residence of the theory's largest matrices
 * @param interleaving which a GPU ignores
 * @param severalSources whether a GPU takes the launches of several sources as one
 * @param mostSlabs of so many slabs a GPU takes the launches as one
 * @param sight which a GPU compiles in; the host takes a whole lattice for a single slab
 * @param mayReachFar whether some split would have it see all slabs
 */
public record KernelSource(
    List<String> files,
    String function,
    int threads,
    int residentBlocks,
    String lattice,
    Residence residence,
    Interleaving interleaving,
    boolean severalSources,
    int mostSlabs,
    Sight sight,
    boolean mayReachFar) {
  private static final Pattern INCLUDE = Pattern.compile("#include \"(.+)\"");

  public KernelSource {
    files = List.copyOf(files);
  }

  /**
   * For a queue that runs so many slabs. Several sources already fill a launch's parameters. A
   * measurement would gain little from a shared launch, in which NVRTC rounds the flow otherwise.
   */
  KernelSource forSlabs(int slabs) {
    boolean measures = files.stream().anyMatch(file -> file.startsWith("measure/"));
    return new KernelSource(
        files,
        function,
        threads,
        residentBlocks,
        lattice,
        residence,
        interleaving,
        severalSources,
        severalSources || measures ? 1 : Math.min(slabs, Launch.MOST_SLABS),
        sight,
        mayReachFar);
  }

  /** The whole text for the host's compiler. */
  public String hostText() {
    return text(
        interleaving.definitions() + "#define SPLIT " + (mayReachFar ? 2 : 1) + "\n",
        "device/host/entry.cuh");
  }

  /** Whether the matrices of a large representation lie on the host's stack. */
  public boolean needsLargeStack() {
    return residence != Residence.REGISTERS;
  }

  /** The whole text for NVRTC. */
  public String cudaText() {
    return text(
        "#define RESIDENT_BLOCKS %s\n#define LATTICE %s\n#define MOST_SOURCES %s\n#define MOST_SLABS %s\n#define SPLIT %s\n"
            .formatted(residentBlocks, lattice, Launch.MOST_SOURCES, mostSlabs, splitCode()),
        severalSources ? "device/cuda_sources.cuh" : "device/cuda.cuh");
  }

  private int splitCode() {
    return switch (sight) {
      case WHOLE -> 0;
      case SLAB -> 1;
      case ALL_SLABS -> 2;
    };
  }

  private String text(String definitions, String entryPoint) {
    StringBuilder text = new StringBuilder(definitions);
    text.append("#define THREADS " + threads + "\n#define KERNEL " + function + "\n");
    text.append(residence.definitions());
    Set<String> seen = new HashSet<>();
    files.forEach(file -> include(file, seen, text));
    include(entryPoint, seen, text);
    return text.toString();
  }

  /** Appends a file once, with what it includes, marked so that messages name the right line. */
  private static void include(String file, Set<String> seen, StringBuilder text) {
    if (!seen.add(file)) {
      return;
    }
    List<String> lines = read(file).lines().toList();
    text.append("#line 1 \"" + file + "\"\n");
    for (int i = 0; i < lines.size(); i++) {
      Matcher included = INCLUDE.matcher(lines.get(i));
      if (included.matches()) {
        include(included.group(1), seen, text);
        text.append("#line " + (i + 2) + " \"" + file + "\"\n");
      } else {
        text.append(lines.get(i)).append('\n');
      }
    }
  }

  /** One file under {@code kernels/}, as it is. */
  public static String read(String file) {
    try (InputStream in = KernelSource.class.getResourceAsStream("/kernels/" + file)) {
      return new String(Objects.requireNonNull(in, file).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
