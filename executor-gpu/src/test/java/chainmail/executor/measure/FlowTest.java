package chainmail.executor.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import chainmail.executor.Rig;
import chainmail.executor.gauge.GaugeObservables;
import chainmail.io.study.Theory;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlowTest {
  private static Theory theory(String boundary) {
    return Theory.parse("colours = 2, beta = 2, lattice = 6x4x4x6, boundary { " + boundary + " }");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "time = periodic",
        "time = open, cs = 1.3",
        "time = open-sf, eta = 0.7",
        "time = sf, eta = 0.7, ct = 0.9"
      })
  void theActionFallsAtEveryStep(String boundary) {
    try (Rig rig = new Rig(theory(boundary))) {
      Observed flow = Observed.on(rig, "kind = flow, step = 0.05, until = 1");
      double[] energy = flow.of("flow_energy_plaquette").totals().values();
      assertThat(energy).hasSize(21);
      for (int i = 1; i < energy.length; i++) {
        assertThat(energy[i]).isLessThan(energy[i - 1]);
      }
      GaugeObservables.Action start = new GaugeObservables(rig.batch).action(rig.links).get(0);
      assertThat(energy[0]).isCloseTo(24 * (1 - start.plaquette()), within(1e-12));
      assertThat(flow.of("flow_energy_plaquette_electric").totals().values()[0])
          .isCloseTo(12 * (1 - start.temporalPlaquette()), within(1e-12));
      assertThat(flow.of("flow_energy_plaquette_magnetic").totals().values()[0])
          .isCloseTo(12 * (1 - start.spatialPlaquette()), within(1e-12));
    }
  }

  /** Its strength is f = (phi' - phi) / (T L_k) for both colours, and G_0k = diag(i sin f). */
  @Test
  void theClassicalFieldIsElectricAndDoesNotFlow() {
    try (Rig rig = Observed.cold(theory("time = sf, eta = 0.7"))) {
      Observed flow = Observed.on(rig, "kind = flow, times = 0.3");
      double energy =
          IntStream.of(4, 4, 6)
              .mapToDouble(l -> 2 * Math.pow(Math.sin((Math.PI - 1.4) / (6 * l)), 2))
              .sum();
      assertThat(flow.of("flow_energy_clover_electric").at(1).value())
          .isCloseTo(energy, within(1e-14));
      assertThat(flow.of("flow_energy_clover").totals().value()).isCloseTo(energy, within(1e-14));
      assertThat(flow.of("flow_energy_clover_magnetic").totals().value())
          .isCloseTo(0, within(1e-14));
    }
  }

  @Test
  void timesAreExactAndMayLieBetweenSteps() {
    try (Rig rig = new Rig(theory("time = periodic"))) {
      Observed flow =
          Observed.on(
                  rig,
                  "kind = flow, step = 0.02, until = 0.13, stride = 3, times = [0.031, 0.06], c = 0.3, slices = false")
              .of("flow_energy_clover");
      assertThat(flow.readings())
          .map(reading -> reading.flowTime().orElseThrow())
          .containsExactly(0.0, 0.031, 0.06, 0.12, 0.13, 0.18);
      Observed fine = Observed.on(rig, "kind = flow, step = 0.001, times = 0.031");
      assertThat(flow.values()[1])
          .isCloseTo(fine.of("flow_energy_clover").totals().value(), withinPercentage(0.01));
    }
  }
}
