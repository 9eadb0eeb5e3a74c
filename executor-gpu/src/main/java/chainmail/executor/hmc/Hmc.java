package chainmail.executor.hmc;

import chainmail.executor.lattice.Batch;
import chainmail.executor.lattice.Links;
import chainmail.executor.lattice.RandomSource;
import chainmail.executor.lattice.Streams;
import java.util.ArrayList;
import java.util.List;

/** Hybrid Monte Carlo: a trajectory is accepted with probability min(1, exp(-dH)). */
record Hmc(Batch batch, Links links, Hamiltonian hamiltonian, double length) implements MarkovStep {
  @Override
  public List<Decision> propose(RandomSource random) {
    double[] start = hamiltonian.refresh(random);
    hamiltonian.evolve(length);
    links.reunitarise();
    double[] end = hamiltonian.energy();
    double[][] uniforms = random.uniforms(Streams.ACCEPTANCE);
    List<Decision> verdicts = new ArrayList<>();
    for (int slot = 0; slot < batch.size(); slot++) {
      double deltaH = end[slot] - start[slot];
      if (!Double.isFinite(deltaH)) {
        batch
            .roster()
            .fail(slot, "the energy is not finite (delta_h = " + deltaH + "); take more steps");
      }
      verdicts.add(new Decision(uniforms[slot][0] < StrictMath.exp(-deltaH), deltaH));
    }
    return verdicts;
  }
}
