package chainmail.executor.hmc;

import chainmail.executor.gauge.Momenta;
import chainmail.executor.lattice.Field;
import chainmail.executor.quark.QuarkForce;
import chainmail.executor.quark.QuarkOperator;
import chainmail.executor.solver.Product;
import chainmail.executor.solver.QuarkSpace;
import chainmail.executor.solver.Sense;
import chainmail.executor.solver.Solver;
import chainmail.io.study.Precision;

/**
 * What a pseudofermion is given: an operator M, one solver for refresh and energy and one for the
 * force, and the force and the scratch fields that it shares with others of that operator.
 */
record SeaQuark(
    QuarkOperator operator,
    Product product,
    Solver forAction,
    Solver forForce,
    QuarkForce force,
    Field x,
    Field y,
    Field noise,
    Field normalSolution) {
  static SeaQuark of(QuarkOperator operator, Solver forAction, Solver forForce, Momenta momenta) {
    QuarkSpace space = operator.space();
    return new SeaQuark(
        operator,
        new Product(operator, Precision.DOUBLE),
        forAction,
        forForce,
        operator.force(momenta),
        space.newField(),
        space.newField(),
        space.newField(),
        space.newField());
  }

  /** out = M in, or M† in. The fields must differ. */
  void apply(Sense sense, Field out, Field in) {
    product.apply(sense, out, in);
  }

  /** out = M^-1 b = M† (M M†)^-1 b, or the same for M†. The residual is that of M out = b. */
  void invert(Solver solver, Sense sense, Field out, Field b) {
    solver.solve(sense.opposite(), 0, normalSolution, b);
    apply(sense.opposite(), out, normalSolution);
  }

  QuarkSpace space() {
    return operator.space();
  }

  /** The force of weight phi† (M†M + shift)^-1 phi, whose change is -2 weight Re (M X)† dM X. */
  void addPoleForce(double weight, Field solution) {
    apply(Sense.PLAIN, y, solution);
    force.add(-weight, y, solution);
  }
}
