package chainmail.driver.progress;

import java.util.Optional;

/** Lines on a tuning, whose length is unknown. They come ever less often; a short one has none. */
public final class TuningProgress {
  private static final double FIRST_LINE_SECONDS = 20;
  private static final double GROWTH = 1.5;

  private double dueAt = FIRST_LINE_SECONDS;
  private long trajectories;

  /** Counts one trajectory of each of so many pilots, and returns a line if one is due. */
  public Optional<String> advance(double seconds, int pilots, int steps) {
    trajectories += pilots;
    if (seconds < dueAt) {
      return Optional.empty();
    }
    dueAt = GROWTH * seconds;
    return Optional.of(
        "Tuning: %s pilot trajectories after %s; %s pilots are trying %s steps."
            .formatted(trajectories, Progress.time(seconds), pilots, steps));
  }
}
