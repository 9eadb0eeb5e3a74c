package chainmail.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import chainmail.executor.device.Device;
import chainmail.io.study.Update;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GpuAgreesWithHostTest {
  static Stream<Case> cases() {
    return Stream.of(
            Case.common(),
            GroupCases.small(),
            Stream.of(Case.LARGE, Case.named("SU(3) exp-clover, mass chain, open-SF")),
            Stream.of(
                    "colours = 3, beta = 6",
                    "colours = 6, beta = 25",
                    "colours = 8, beta = 45",
                    "group = sp, colours = 4, beta = 7",
                    "group = sp, colours = 6, beta = 16",
                    "group = so, colours = 5, beta = 15")
                .map(keys -> Case.of(keys, keys, "algorithm = heatbath, overrelaxation = 1")))
        .flatMap(cases -> cases);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void trajectoryIsTheSameToRounding(Case c) {
    assumeTrue(TestDevice.get().isGpu(), "Skipped: there is no GPU");
    try (Device host = Devices.open(Devices.Choice.HOST, 0);
        ChainBatch onHost = new ChainBatch(host, List.of(c.chain(0)), c.update(), List.of());
        ChainBatch onGpu =
            new ChainBatch(TestDevice.get(), List.of(c.chain(0)), c.update(), List.of())) {
      if (c.update().algorithm() == Update.Algorithm.HMC) {
        onHost.startHot(0);
        onGpu.startHot(0);
      } else {
        // On random links the staples are small, and a sweep magnifies rounding up to 1e11 times.
        onHost.startCold(0);
        onHost.advance(Map.of(0, 2L)).get(0).orThrow();
        onGpu.load(0, onHost.field(0));
      }
      assertThat(onGpu.advance(Map.of(0, 1L)).get(0).orThrow().deltaH())
          .isCloseTo(onHost.advance(Map.of(0, 1L)).get(0).orThrow().deltaH(), within(1e-7));
      assertThat(Rig.largestDifference(Rig.valuesOf(onGpu.field(0)), Rig.valuesOf(onHost.field(0))))
          .isBetween(0.0, 1e-9);
    }
  }
}
