package chainmail.executor.hmc;

import chainmail.executor.lattice.Argument;
import chainmail.executor.lattice.Field;
import chainmail.executor.solver.QuarkSpace;
import chainmail.executor.solver.Sense;
import chainmail.executor.solver.Solver;

/** S = |M^-1 M' phi|^2, with M = Dhat(mu) and M' = Dhat(mu2) twisted on all sites. */
record TwistedRatio(SeaQuark light, SeaQuark heavy, Field phi) implements Pseudofermion {
  @Override
  public QuarkSpace space() {
    return light.space();
  }

  /** phi = M'^-1 M eta */
  @Override
  public double[] refresh(Argument firstStream, Argument secondStream) {
    Field eta = light.noise();
    space().drawNoise(eta, firstStream);
    light.apply(Sense.PLAIN, light.y(), eta);
    heavy.invert(heavy.forAction(), Sense.PLAIN, phi, light.y());
    return space().dot(eta, eta);
  }

  @Override
  public double[] action() {
    return space().dot(heavy.y(), solve(light.forAction()));
  }

  /** dS = 2 Re Z† dM' phi - 2 Re Z† dM (M† Z) */
  @Override
  public void addForce(double eps) {
    Field z = solve(light.forForce());
    heavy.force().add(eps, z, phi);
    light.apply(Sense.ADJOINT, light.y(), z);
    light.force().add(-eps, z, light.y());
  }

  /** Leaves M' phi in the heavy quark's y, and returns Z = (M M†)^-1 M' phi. */
  private Field solve(Solver solver) {
    heavy.apply(Sense.PLAIN, heavy.y(), phi);
    solver.solve(Sense.ADJOINT, 0, light.x(), heavy.y());
    return light.x();
  }
}
