package chainmail.driver.task;

import static org.assertj.core.api.Assertions.assertThat;

import chainmail.driver.TestStudy;
import chainmail.executor.Trajectory;
import chainmail.executor.measure.MeasurementKinds;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.ensemble.StudyReader;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TunerTest {
  private static final Ensemble ENSEMBLE =
      new StudyReader(MeasurementKinds.ALL)
          .parse(TestStudy.GAUGE + "update.steps = auto, theory.lattice = 8x8x8x8")
          .ensembles()
          .get(0);

  /** Pilots with dH = (±noise + drift 2^-n) / steps^2 at trajectory n from 0. */
  private static Tuner.Result tune(double noise, double drift) {
    Tuner tuner = new Tuner(ENSEMBLE);
    int done = 0;
    while (tuner.result().isEmpty()) {
      double squared = Math.pow(tuner.update().steps(), 2);
      List<Trajectory> pilot =
          IntStream.range(done, done + tuner.trialLength())
              .mapToObj(
                  n -> {
                    double sign = n % 2 == 0 ? -1 : 1;
                    double deltaH = (sign * noise + drift * Math.pow(2, -n)) / squared;
                    return new Trajectory(
                        true, deltaH, 0.5 + 0.001 * sign + Math.pow(2, -n - 1), 0, 0, 0, 0, 0, 0);
                  })
              .toList();
      done += tuner.take(Collections.nCopies(2, pilot)) == Tuner.NextTrial.KEEP ? pilot.size() : 0;
    }
    return tuner.result().orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({"0.1, 4", "10, 6", "28, 8", "30, 12", "1000, 48", "1100, 64"})
  void choosesTheFewestStepsOfTheLadderWithRmsBelowTheTarget(double noise, int steps) {
    assertThat(tune(noise, 0).steps()).isEqualTo(steps);
  }

  @Test
  void aStartThatWouldStickGetsFinerStepsAtFirst() {
    Tuner.Result result = tune(28, 3000);

    assertThat(result.steps()).isEqualTo(8);
    assertThat(result.warmUp())
        .isSortedAccordingTo(Comparator.reverseOrder())
        .startsWith(96)
        .endsWith(12);
  }

  @Test
  void pilotsThatKeepFailingGiveAGuessAndTheCause() {
    Tuner tuner = new Tuner(ENSEMBLE);
    IntStream.range(0, 3).forEach(trial -> tuner.fail("no convergence"));

    assertThat(tuner.result())
        .contains(new Tuner.Result(ENSEMBLE.id(), 8, List.of(), "no convergence"));
  }
}
