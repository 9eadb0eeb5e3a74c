package chainmail.executor.hmc;

import chainmail.executor.lattice.Argument;
import chainmail.executor.lattice.Field;
import chainmail.executor.solver.QuarkSpace;
import chainmail.executor.solver.Sense;
import chainmail.executor.solver.Solver;

/** S = |M' M^-1 phi|^2, with M' the heavier operator. The g5 of Qhat is absorbed into phi. */
record MassRatio(SeaQuark light, SeaQuark heavy, Field phi) implements Pseudofermion {
  @Override
  public QuarkSpace space() {
    return light.space();
  }

  /** phi = M M'^-1 eta */
  @Override
  public double[] refresh(Argument firstStream, Argument secondStream) {
    Field eta = light.noise();
    space().drawNoise(eta, firstStream);
    heavy.invert(heavy.forAction(), Sense.PLAIN, heavy.x(), eta);
    light.apply(Sense.PLAIN, phi, heavy.x());
    return space().dot(eta, eta);
  }

  @Override
  public double[] action() {
    Field psi = solve(light.forAction());
    return space().dot(psi, psi);
  }

  /**
   * With chi = M^-1 phi and psi = M' chi: dS = 2 Re psi† dM' chi - 2 Re (M†^-1 M'† psi)† dM chi.
   */
  @Override
  public void addForce(double eps) {
    Field psi = solve(light.forForce());
    Field chi = light.x();
    heavy.force().add(eps, psi, chi);
    heavy.apply(Sense.ADJOINT, heavy.x(), psi);
    light.invert(light.forForce(), Sense.ADJOINT, light.y(), heavy.x());
    light.force().add(-eps, light.y(), chi);
  }

  /** Leaves chi in the light quark's x, and returns psi. */
  private Field solve(Solver solver) {
    light.invert(solver, Sense.PLAIN, light.x(), phi);
    heavy.apply(Sense.PLAIN, heavy.y(), light.x());
    return heavy.y();
  }
}
