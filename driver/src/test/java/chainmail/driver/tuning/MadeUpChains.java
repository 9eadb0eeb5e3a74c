package chainmail.driver.tuning;

import chainmail.driver.plan.CostModel;
import chainmail.driver.plan.Tariff;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.ensemble.StudyReader;
import chainmail.io.study.Monomial;
import chainmail.io.study.Update;
import chainmail.io.study.Update.Level;
import chainmail.io.tuning.ForceSurvey;
import chainmail.io.tuning.Ledger;
import chainmail.io.tuning.Trial;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.hipparchus.special.Erf;

/**
 * Chains whose dH and iterations follow formulas. Its modes are far from the tuner's guesses, and
 * its errors are plain powers of the step.
 *
 * @param lowest the least singular value of each operator
 * @param spikesFrom the coarsest step beyond which every tenth trajectory has a spike
 * @param start how many times larger dH is, and always positive, until a chain has moved
 * @param relaxation the trajectories in which the least singular value falls from four times as
 *     much
 */
record MadeUpChains(double lowest, double spikesFrom, double start, int relaxation) {
  MadeUpChains(double lowest, double spikesFrom, double start) {
    this(lowest, spikesFrom, start, 0);
  }

  private MadeUpChains at(int trajectory) {
    return new MadeUpChains(
        lowest * (trajectory < relaxation ? 4 - 3.0 * trajectory / relaxation : 1),
        spikesFrom,
        start);
  }

  private static final double HIGHEST = 5;

  /** The ensemble after its tuning, the cost of each trajectory on the way, and the looks. */
  record Ending(Ensemble ensemble, List<Double> seconds, List<Neighbours.Look> looks) {}

  static Ensemble ensemble(String text) {
    return new StudyReader(List.of()).parse(text).ensembles().get(0);
  }

  private double low(Monomial monomial) {
    return Math.hypot(lowest, monomial.light().twistedMass());
  }

  private double span(Monomial monomial) {
    return (monomial.kind().isRatio()
            ? Math.hypot(lowest, monomial.heavy().twistedMass())
            : HIGHEST)
        / low(monomial);
  }

  private double iterations(Monomial monomial, double tolerance) {
    return 0.4 * Math.hypot(HIGHEST, low(monomial)) / low(monomial) * Math.log(2 / tolerance);
  }

  private double force(Monomial monomial) {
    return monomial.kind().isRatio() ? 100 * monomial.heavy().twistedMass() : 600;
  }

  private double error(Update update, Monomial monomial) {
    return 3000 * update.forceTolerance(monomial);
  }

  private double[] variances(Update update) {
    List<Level> levels = update.levels();
    double[] steps = UpdateModel.steps(update.length(), levels);
    double[] variances = new double[levels.size()];
    BiFunction<Integer, Double, Double> error =
        (l, omega) ->
            switch (levels.get(l).integrator()) {
              case OMELYAN2 -> 5e-3 * Math.pow(omega * steps[l], 2);
              case FORCE_GRADIENT -> 6e-4 * Math.pow(omega * steps[l], 4);
              case OMELYAN4_FINE -> 4e-5 * Math.pow(omega * steps[l], 4);
              default -> throw new AssertionError(levels);
            };
    for (Monomial monomial : update.monomials()) {
      variances[monomial.level()] +=
          Math.pow(
                  force(monomial)
                      / 4
                      * error.apply(monomial.level(), 3.5 * Math.pow(span(monomial), 0.4)),
                  2)
              + Math.pow(0.4 * error(update, monomial), 2);
    }
    variances[levels.size() - 1] = Math.pow(1400 * error.apply(levels.size() - 1, 5.5), 2);
    return variances;
  }

  double acceptance(Update update) {
    return Erf.erfc(Math.sqrt(Arrays.stream(variances(update)).sum() / 8));
  }

  double seconds(Ensemble ensemble, Update update) {
    List<Monomial> monomials = update.monomials();
    return CostModel.tariff(
            ensemble,
            monomials,
            k -> iterations(monomials.get(k), update.forceTolerance(monomials.get(k))),
            k -> iterations(monomials.get(k), 1e-10))
        .seconds(update.levels());
  }

  private Ledger trajectory(Update update, boolean moved, Random random) {
    if (lowest == 0) {
      return Ledger.failed("the solver reached its limit");
    }
    List<Double> deltaH = new ArrayList<>();
    for (double variance : variances(update)) {
      deltaH.add(
          variance / 2 + Math.sqrt(variance) * (random.nextGaussian() + (moved ? 0 : start)));
    }
    if (update.length() / update.steps() > spikesFrom && random.nextInt(10) == 0) {
      deltaH.set(0, 500.0);
    }
    double total = deltaH.stream().mapToDouble(d -> d).sum();
    return new Ledger(
        random.nextDouble() < Math.exp(-total),
        deltaH,
        update.monomials().stream()
            .map(
                m ->
                    Math.round(
                        iterations(m, update.forceTolerance(m))
                            * Tariff.seconds(
                                update.levels(),
                                m.level(),
                                new Tariff.Rate(1, Tariff.displacedShare(m)))))
            .toList(),
        update.monomials().stream().map(m -> Math.round(iterations(m, 1e-10))).toList(),
        "");
  }

  private ForceSurvey survey(Update update) {
    return new ForceSurvey(
        4e6,
        update.monomials().stream()
            .map(m -> new ForceSurvey.Force(force(m) * force(m), Math.pow(error(update, m), 2), 1))
            .toList(),
        List.of(new ForceSurvey.Ends(lowest * lowest, HIGHEST * HIGHEST)));
  }

  /** {@code between} is what happens to the ensemble between two looks. */
  Ending tune(
      Ensemble asked, long seed, Optional<Update> neighbours, UnaryOperator<Ensemble> between) {
    Random random = new Random(seed);
    Ensemble ensemble = Tuner.begin(asked, 0, neighbours);
    boolean[] moved = new boolean[asked.chains()];
    List<Double> seconds = new ArrayList<>();
    List<Neighbours.Look> looks = new ArrayList<>();
    while (ensemble.tuningLook().isPresent()) {
      List<Trial> trials = new ArrayList<>(Collections.nCopies(asked.chains(), Trial.NONE));
      Update update = asked.update();
      while (seconds.size() < ensemble.tuningLook().getAsInt()) {
        update =
            ensemble.tuning().orElseThrow().stageOf(seconds.size() + 1L).orElseThrow().update();
        for (int chain = 0; chain < moved.length; chain++) {
          Ledger ledger = at(seconds.size()).trajectory(update, moved[chain], random);
          moved[chain] |= ledger.accepted();
          trials.set(
              chain,
              update.audited()
                  ? trials.get(chain).after(List.of(ledger), Trials.window(asked))
                  : Trial.NONE);
        }
        seconds.add(seconds(asked, update));
      }
      if (Trials.surveys(0, update) && lowest > 0) {
        trials.set(0, new Trial(trials.get(0).ledgers(), at(seconds.size()).survey(update)));
      }
      looks.add(new Neighbours.Look(ensemble, seconds.size(), trials));
      ensemble = between.apply(Tuner.look(ensemble, seconds.size(), trials, List.of()).ensemble());
    }
    return new Ending(ensemble, seconds, looks);
  }

  Ending tune(Ensemble asked, long seed) {
    return tune(asked, seed, Optional.empty(), UnaryOperator.identity());
  }
}
