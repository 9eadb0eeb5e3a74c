package chainmail.executor;

import static org.assertj.core.api.Assertions.assertThat;

import chainmail.executor.device.DeviceUnavailableException;
import chainmail.executor.device.DryRunDevice;
import chainmail.executor.device.KernelCache;
import chainmail.executor.device.KernelSource;
import chainmail.executor.device.Peers;
import chainmail.executor.device.Sight;
import chainmail.executor.device.SplitDevice;
import chainmail.executor.device.cuda.Nvrtc;
import chainmail.executor.measure.MeasurementKinds;
import chainmail.executor.validation.DomainTrial;
import chainmail.io.study.Measurement;
import chainmail.io.study.Theory;
import chainmail.io.study.tempering.Tempering;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles for an H100, which needs NVRTC but no GPU. */
@Tag("slow")
class NvrtcTest {
  static Stream<Case> cases() {
    return Stream.concat(
        Stream.concat(
            Case.common()
                .filter(c -> c.name().matches(".*(rectangles|one flavour|HISQ|Moebius).*")),
            Case.rare().filter(c -> c.name().matches("(naive|asqtad).*"))),
        Stream.of(
            Case.LARGE,
            Case.of("Sp(4)", "group = sp, colours = 4, beta = 7", "algorithm = heatbath"),
            Case.of("SO(5)", "group = so, colours = 5, beta = 9", ""),
            Case.of("heat bath", "colours = 2, beta = 2", "algorithm = heatbath"),
            Case.of(
                "exp-clover in half precision",
                "colours = 2, beta = 2, boundary.time = sf, fermions = [{ action = exp-clover, flavours = 2, mass = 0, csw = 1 }]",
                "solver.precision = half")));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void kernelsCompile(Case c) throws IOException {
    DryRunDevice device = new DryRunDevice();
    new ChainBatch(device, List.of(c.chain(0)), c.update(), measurementsFor(c.theory())).close();
    assertCompile(device.kernels());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          colours = 3                                       | kind = flow
          colours = 2                                       | kind = flow, flow = zeuthen
          colours = 3                                       | kind = wilson-loops, ape_steps = 1
          colours = 3                                       | kind = glueballs
          colours = 3                                       | kind = potential
          colours = 2                                       | kind = mesons, source = stochastic
          colours = 2                                       | kind = mesons, diquarks = true
          colours = 3                                       | kind = mesons, staggered_rho = true
          colours = 2                                       | kind = singlets
          colours = 3, fermion_boundary { x = periodic, y = periodic, z = periodic } | kind = baryons
          colours = 2                                       | kind = condensates
          colours = 2, boundary { time = chiral-sf, eta = 1 } | kind = sf-coupling
          colours = 2, boundary.time = sf                   | kind = sf-correlators
          """)
  void measurementsCompile(String keys, String entry) throws IOException {
    String fermion =
        entry.contains("staggered")
            ? "action = staggered, flavours = 4, mass = 1"
            : "action = clover, flavours = 2, mass = 0, csw = 1";
    Case c = Case.of(entry, keys + ", beta = 2, fermions = [{ " + fermion + " }]", "");
    Measurement measurement = Measurement.parse(entry, c.theory(), MeasurementKinds.ALL);
    DryRunDevice device = new DryRunDevice();
    ChainBatch.forMeasuring(device, List.of(c.chain(0)), c.update().solver(), List.of(measurement))
        .close();
    assertCompile(
        device.kernels().stream()
            .filter(
                source ->
                    source.files().get(0).startsWith("measure/")
                        || (entry.contains("singlets")
                            && source.files().contains("solver/bicgstab.cu")))
            .toList());
  }

  @ParameterizedTest
  @EnumSource(Tempering.Over.class)
  void laddersCompile(Tempering.Over over) throws IOException {
    DryRunDevice device = new DryRunDevice();
    EveryKernelTest.ladder(device, over).close();
    assertCompile(device.kernels());
  }

  /**
   * Those that see a slab or all slabs, for one source or several, and the one that moves faces.
   */
  @Test
  void kernelsOfSlabsCompile() throws IOException {
    DryRunDevice device = new DryRunDevice();
    Case c =
        Case.of(
            "",
            "colours = 2, beta = 2, lattice { y = 8, z = 8 }, fermions = [{ flavours = 2, mass = 0 }]",
            "");
    new ChainBatch(
            new SplitDevice(Peers.inTurn(device, 2)),
            List.of(c.chain(0)),
            c.update(),
            measurementsFor(c.theory()))
        .close();
    List<KernelSource> some =
        device.kernels().stream()
            .filter(
                source ->
                    source
                        .function()
                        .matches(
                            "copyRuns|polyakovLoop.*|eliminate<Wilson<Half.*|trueResidual.*Single.*"))
            .toList();
    assertThat(some).extracting(KernelSource::sight).contains(Sight.values());
    assertThat(some).anyMatch(KernelSource::severalSources);
    assertCompile(some);
  }

  /** Without a GPU, this is the sign that a split would change bits. */
  @Test
  void slabsFuseAsManyProductsAsTheWholeLattice() throws IOException {
    DomainTrial trial =
        DomainTrial.of("", "colours = 2, beta = 2", "algorithm = heatbath", "kind = flow");
    DryRunDevice whole = new DryRunDevice();
    DryRunDevice split = new DryRunDevice();
    trial.open(whole, 8).close();
    trial.open(new SplitDevice(Peers.inTurn(split, 2)), 8).close();
    Map<String, Long> expected = fusedProducts(whole);
    assertThat(expected.get("plainFlowStage<SU<2>, 0>")).isGreaterThan(100);
    assertThat(fusedProducts(split)).containsAllEntriesOf(expected);
  }

  /** Counts each kernel's DFMA. An instruction has 16 bytes, and starts with 9 bits of opcode. */
  private static Map<String, Long> fusedProducts(DryRunDevice device) throws IOException {
    assertCompile(device.kernels());
    Map<String, Long> counts = new HashMap<>();
    for (KernelSource source : device.kernels()) {
      Path cubin = KernelCache.await(KernelCache.compiled(nvrtc(), source.cudaText()));
      ByteBuffer code = codeIn(Files.readAllBytes(cubin));
      counts.put(
          source.function(),
          IntStream.range(0, code.limit() / 16)
              .filter(i -> (code.getShort(16 * i) & 0x1ff) == 0x02b)
              .count());
    }
    return counts;
  }

  /** The executable section, by the offsets of ELF64. */
  private static ByteBuffer codeIn(byte[] file) {
    ByteBuffer elf = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    int header = elf.getInt(0x28);
    while ((elf.getLong(header + 0x08) & 4) == 0) {
      header += 0x40;
    }
    return elf.slice(elf.getInt(header + 0x18), elf.getInt(header + 0x20)).order(elf.order());
  }

  private static void assertCompile(Collection<KernelSource> kernels) throws IOException {
    Nvrtc nvrtc = nvrtc();
    List<CompletableFuture<Path>> cubins =
        kernels.stream().map(source -> KernelCache.compiled(nvrtc, source.cudaText())).toList();
    assertThat(cubins).isNotEmpty();
    for (CompletableFuture<Path> cubin : cubins) {
      assertThat(Files.readAllBytes(KernelCache.await(cubin))).startsWith(0x7f, 'E', 'L', 'F');
    }
  }

  private static List<Measurement> measurementsFor(Theory theory) {
    return theory.fermions().isEmpty()
        ? List.of()
        : List.of(new Measurement("mesons", "mesons", 1, "{}"));
  }

  private static Nvrtc nvrtc() {
    try {
      return Nvrtc.choose(90, 13_000);
    } catch (DeviceUnavailableException e) {
      assertThat(System.getenv("CHAINMAIL_NVRTC")).as("NVRTC is named, and so must load").isNull();
      return Assumptions.abort("Skipped: " + e.getMessage());
    }
  }
}
