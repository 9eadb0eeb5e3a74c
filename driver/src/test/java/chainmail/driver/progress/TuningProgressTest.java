package chainmail.driver.progress;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TuningProgressTest {
  @Test
  void shortTuningIsSilent() {
    assertThat(linesOverSeconds(19)).isEmpty();
  }

  @Test
  void longTuningReportsEverLessOften() {
    assertThat(linesOverSeconds(3600))
        .startsWith(
            "Tuning: 40 pilot trajectories after 20 s; 2 pilots are trying 12 steps.",
            "Tuning: 60 pilot trajectories after 30 s; 2 pilots are trying 12 steps.")
        .hasSize(13);
  }

  /** Of two pilots that take a second for a trajectory. */
  private static List<String> linesOverSeconds(int seconds) {
    TuningProgress progress = new TuningProgress();
    return IntStream.rangeClosed(1, seconds)
        .boxed()
        .flatMap(second -> progress.advance(second, 2, 12).stream())
        .toList();
  }
}
