package chainmail.driver.plan;

import chainmail.io.ensemble.Ensemble;

/** The pilot chains that tune an ensemble's steps: how many there are, and what they may try. */
public final class Pilots {
  private static final int FEWEST_STEPS = 4;
  public static final int MOST_STEPS = 4096;

  private Pilots() {}

  public static int count(Ensemble ensemble) {
    return ensemble.theory().lattice().volume() <= 2048 ? 4 : 2;
  }

  /** At a fixed acceptance, a second-order integrator needs steps in proportion to V^(1/4). */
  public static int firstGuess(Ensemble ensemble) {
    double extent = Math.sqrt(Math.sqrt((double) ensemble.theory().lattice().volume()));
    return roundUp(ensemble.update().length() * extent);
  }

  /** To the ladder 4, 6, 8, 12, 16, 24, ..., so that ensembles still share batches. */
  public static int roundUp(double wanted) {
    int rung = FEWEST_STEPS;
    while (rung < wanted && rung < MOST_STEPS) {
      rung = Integer.bitCount(rung) == 1 ? rung / 2 * 3 : rung / 3 * 4;
    }
    return rung;
  }
}
