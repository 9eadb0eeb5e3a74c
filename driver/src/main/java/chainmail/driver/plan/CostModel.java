package chainmail.driver.plan;

import chainmail.io.ensemble.Ensemble;
import chainmail.io.study.Update;

/**
 * A guess at the cost of an ensemble that has not run yet, from the memory traffic of its forces on
 * a GPU that moves 2 TB/s. It cannot know how many iterations a solve will take.
 */
public final class CostModel {
  private static final double BYTES_PER_SECOND = 2e12;

  /** Per site and N^2: the staples of four links, and the momenta and links that they update. */
  private static final double GAUGE_FORCE_BYTES = 600;

  /** Per site and colour: 100 iterations of CG, each two Dirac operators and their vectors. */
  private static final double SOLVE_BYTES = 100 * 500;

  private CostModel() {}

  public static double secondsPerTrajectory(Ensemble ensemble) {
    Update update = ensemble.update();
    int colours = ensemble.theory().colours();
    double gauge =
        GAUGE_FORCE_BYTES * colours * colours * (ensemble.theory().gauge().c1() == 0 ? 1 : 4);
    double bytes =
        update.algorithm() == Update.Algorithm.HEATBATH
            ? gauge * (1 + update.overrelaxation())
            : forceBytes(ensemble, gauge);
    return bytes * (double) ensemble.theory().lattice().volume() / BYTES_PER_SECOND;
  }

  private static double forceBytes(Ensemble ensemble, double gauge) {
    Update update = ensemble.update();
    double stages =
        switch (update.integrator()) {
          case LEAPFROG -> 1;
          case OMELYAN2 -> 2;
          case OMELYAN4 -> 5;
        };
    int steps = update.steps() == Update.AUTO ? Pilots.firstGuess(ensemble) : update.steps();
    double forces = stages * steps;
    double bytes = 0;
    for (int level = 0; level <= update.levelSteps().size(); level++) {
      forces *= level == 0 ? 1 : stages * update.levelSteps().get(level - 1);
      for (var monomial : update.monomials()) {
        var fermion = ensemble.theory().fermions().get(monomial.fermion());
        int dimension = fermion.representation().dimension(ensemble.theory().colours());
        bytes += monomial.level() == level ? forces * SOLVE_BYTES * dimension : 0;
      }
    }
    return bytes
        + gauge * forces * (update.monomials().isEmpty() ? 1 : stages * update.gaugeSteps());
  }
}
