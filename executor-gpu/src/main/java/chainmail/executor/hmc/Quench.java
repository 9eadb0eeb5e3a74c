package chainmail.executor.hmc;

import chainmail.executor.fermions.Operators;
import chainmail.executor.lattice.Batch;
import chainmail.executor.lattice.Links;
import chainmail.executor.lattice.RandomSource;
import chainmail.executor.lattice.Streams;
import chainmail.io.study.Fermion;
import chainmail.io.study.Update;
import java.util.List;
import java.util.Optional;

/**
 * Relaxes a hot start by molecular dynamics of the gauge action alone, without an accept step. On
 * random links many of HISQ's fat links are nearly singular, and the force of their projection
 * would have every trajectory rejected.
 */
public final class Quench {
  private static final int TRAJECTORIES = 20;

  private final Links links;
  private final Hamiltonian gaugeOnly;

  private Quench(Batch batch, Links links, Operators operators) {
    this.links = links;
    Update update =
        Update.parse(
            "integrator = omelyan2, steps = 8", batch.representative().withFermions(List.of()));
    gaugeOnly = new Hamiltonian(batch, links, operators, update);
  }

  /** Only HISQ sea quarks need one. */
  public static Optional<Quench> of(Batch batch, Links links, Operators operators) {
    return batch.representative().fermions().stream()
            .anyMatch(fermion -> fermion.action() == Fermion.Action.HISQ && fermion.flavours() > 0)
        ? Optional.of(new Quench(batch, links, operators))
        : Optional.empty();
  }

  /** Moves the running chains, with the random numbers of trajectory 0. */
  public void relax(RandomSource random) {
    for (int i = 0; i < TRAJECTORIES; i++) {
      gaugeOnly.momenta().draw(random.stream(Streams.quench(i)));
      gaugeOnly.evolve(1);
    }
    links.reunitarise();
  }
}
