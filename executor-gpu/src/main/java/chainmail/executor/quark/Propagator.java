package chainmail.executor.quark;

import chainmail.executor.lattice.Field;
import chainmail.executor.solver.QuarkSpace;
import chainmail.executor.solver.Sense;
import chainmail.executor.solver.Solver;
import java.util.ArrayList;
import java.util.List;

/** Solves D psi = eta on all sites, for any family of quarks, through its even-odd equations. */
public record Propagator(EvenOdd dirac, Solver solver) {
  /** A source eta and the field for its solution. They must differ. */
  public record Column(Field psi, Field eta) {}

  public static Propagator of(QuarkOperator operator, Solver.Method method, double tolerance) {
    return new Propagator(operator.evenOdd(), method.solverOf(operator, tolerance));
  }

  /** The space of psi and eta. */
  public QuarkSpace space() {
    return dirac.space();
  }

  public Column newColumn() {
    return new Column(space().newField(), space().newField());
  }

  /** psi = D^-1 eta, or (D†)^-1 eta. */
  public void solve(Sense sense, List<Column> columns) {
    List<Solver.Equation> equations = new ArrayList<>();
    columns.forEach(column -> equations.addAll(dirac.prepare(sense, column.psi(), column.eta())));
    solver.solve(equations);
    columns.forEach(column -> dirac.reconstruct(sense, column.psi(), column.eta()));
  }

  public void solve(Sense sense, Field psi, Field eta) {
    solve(sense, List.of(new Column(psi, eta)));
  }
}
