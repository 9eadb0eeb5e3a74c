package chainmail.executor.hmc;

import chainmail.executor.fermions.Operators;
import chainmail.executor.gauge.Momenta;
import chainmail.executor.lattice.Batch;
import chainmail.executor.lattice.Links;
import chainmail.executor.lattice.RandomSource;
import chainmail.executor.lattice.Streams;
import chainmail.io.study.Update;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * H = K + S, with the terms of S on their levels and S_g on the finest. Values are indexed by slot.
 */
public final class Hamiltonian {
  private final Momenta momenta;
  private final List<ActionTerm> terms = new ArrayList<>();
  private final NestedIntegrator integrator;

  public Hamiltonian(Batch batch, Links links, Operators operators, Update update) {
    momenta = new Momenta(batch);
    Sea sea = new Sea(operators, momenta, update.solver());
    int quarkLevels =
        update.monomials().stream().mapToInt(monomial -> monomial.level() + 1).max().orElse(0);
    List<NestedIntegrator.Level> levels = new ArrayList<>();
    for (int level = 0; level <= quarkLevels; level++) {
      boolean gauge = level == quarkLevels;
      terms.add(
          gauge
              ? new GaugeTerm(batch, links, momenta)
              : new QuarkTerm(batch, sea, update.monomials(), level));
      int steps =
          level == 0
              ? update.steps()
              : gauge ? update.gaugeSteps() : update.levelSteps().get(level - 1);
      levels.add(new NestedIntegrator.Level(terms.get(level)::kick, steps));
    }
    integrator =
        new NestedIntegrator(
            update.integrator(),
            levels,
            eps -> batch.profile().run("drift", () -> momenta.drift(links, eps)));
  }

  public Momenta momenta() {
    return momenta;
  }

  /** From the coarsest level to the finest. */
  public List<ActionTerm> terms() {
    return List.copyOf(terms);
  }

  /** Draws momenta and pseudofermions, and returns H. */
  public double[] refresh(RandomSource random) {
    momenta.draw(random.stream(Streams.MOMENTA));
    return energy(term -> term.refresh(random));
  }

  public double[] energy() {
    return energy(ActionTerm::value);
  }

  private double[] energy(Function<ActionTerm, double[]> action) {
    double[] energy = momenta.kineticEnergy();
    for (ActionTerm term : terms) {
      double[] value = action.apply(term);
      Arrays.setAll(energy, slot -> energy[slot] + value[slot]);
    }
    return energy;
  }

  /** Integrates the equations of motion. */
  public void evolve(double length) {
    integrator.advance(length);
  }
}
