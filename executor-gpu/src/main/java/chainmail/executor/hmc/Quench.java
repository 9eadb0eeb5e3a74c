package chainmail.executor.hmc;

import chainmail.executor.gauge.GaugeForce;
import chainmail.executor.gauge.LineForce;
import chainmail.executor.gauge.Momenta;
import chainmail.executor.gauge.Sector;
import chainmail.executor.lattice.Batch;
import chainmail.executor.lattice.Links;
import chainmail.executor.lattice.RandomSource;
import chainmail.executor.lattice.Streams;
import chainmail.io.study.GaugeAction;
import chainmail.io.study.Theory;
import chainmail.io.study.Update;
import java.util.Collection;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;

/**
 * Relaxes a hot start into a centre sector, by molecular dynamics without quarks or an accept step.
 * Left alone, a random field orders into any sector, or into domains of several, and HMC cannot
 * leave one. So an external field pulls the Polyakov lines while the links cool, and fades away.
 * HISQ quarks need the cooling in any case: on random links their force has every trajectory
 * rejected.
 */
public final class Quench {
  private static final int TRAJECTORIES = 20;
  private static final int STEPS = 6;

  private final Batch batch;
  private final Links links;
  private final Momenta momenta;
  private final LineForce lines;
  private final GaugeForce gauge;

  public Quench(Batch batch, Links links) {
    this.batch = batch;
    this.links = links;
    momenta = new Momenta(batch);
    lines = new LineForce(batch);
    gauge = new GaugeForce(batch);
  }

  private Integrator integrator(double pull) {
    DoubleConsumer kick =
        eps -> {
          gauge.kick(momenta, links, eps);
          lines.kick(momenta, links, pull * eps);
        };
    return new Integrator(
        Update.Integrator.OMELYAN2,
        List.of(new Integrator.Level(kick, STEPS)),
        eps -> momenta.drift(links, eps));
  }

  /**
   * Moves these slots, each to its entry of {@code sectors}. The random numbers must be those of
   * trajectory 0.
   */
  public void relax(Collection<Integer> slots, List<Sector> sectors, RandomSource random) {
    lines.aimAt(sectors);
    slots.stream()
        .collect(Collectors.groupingBy(slot -> stepSize(batch.theory(slot))))
        .forEach(
            (step, alike) -> {
              batch.roster().select(alike);
              for (int i = 0; i < TRAJECTORIES; i++) {
                momenta.draw(random.stream(Streams.quench(i)));
                double left = 1 - (double) i / TRAJECTORIES;
                integrator(left * left).advance(STEPS * step);
              }
              links.reunitarise();
            });
  }

  /**
   * At most 1 / omega, where omega^2 = 8 beta / N bounds the Wilson action's frequencies. It is a
   * power of two, so that the chains of a scan mostly relax together.
   */
  private static double stepSize(Theory theory) {
    GaugeAction g = theory.gauge();
    double loops = Math.abs(g.c0()) + 8 * Math.abs(g.c1()) + 8 * Math.abs(g.c2());
    double omega =
        Math.sqrt(8 * Math.abs(g.beta()) * loops / theory.colours() + LineForce.stiffness(theory));
    return Math.scalb(1.0, Math.getExponent(1 / omega));
  }
}
