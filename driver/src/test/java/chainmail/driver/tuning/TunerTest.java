package chainmail.driver.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import chainmail.io.ensemble.Ensemble;
import chainmail.io.ensemble.Study;
import chainmail.io.ensemble.StudyReader;
import chainmail.io.study.Monomial;
import chainmail.io.study.Update;
import chainmail.io.study.Update.Integrator;
import chainmail.io.study.Update.Level;
import chainmail.io.tuning.ForceSurvey;
import chainmail.io.tuning.Tuning;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TunerTest {
  private static final String QUARKS =
      """
      seed = 1, trajectories = 100, thermalise = 60, chains = 4, start.file = thermalised.ildg
      theory { colours = 3, lattice = 16x16x16x16, beta = 5.6, fermions = [{ action = wilson, flavours = 2, mass = -0.7 }] }
      """;
  private static final MadeUpChains LIGHT = new MadeUpChains(0.03, 1, 0);

  /**
   * Of an accepted trajectory at 80% or more, by trying all splits of the rule's form with force
   * gradients.
   */
  private static double cheapest(MadeUpChains chains, Ensemble ensemble) {
    double best = Double.MAX_VALUE;
    for (List<Monomial> split :
        Splits.of(
            ensemble.theory(),
            ensemble.update(),
            List.of(new ForceSurvey.Ends(chains.lowest() * chains.lowest(), 25)))) {
      int count = 2 + split.stream().mapToInt(Monomial::level).max().orElseThrow();
      for (int choice = 0; choice < 40 * 3 * 2 * 3; choice++) {
        List<Level> levels =
            new ArrayList<>(
                Collections.nCopies(
                    count, new Level(Integrator.FORCE_GRADIENT, 1 + choice / 40 % 3)));
        levels.set(0, new Level(Integrator.FORCE_GRADIENT, 1 + choice % 40));
        levels.set(
            count - 1,
            new Level(
                choice / 120 % 2 == 0 ? Integrator.FORCE_GRADIENT : Integrator.OMELYAN4_FINE, 1));
        Update update =
            ensemble
                .update()
                .with(split, levels)
                .withForceTolerance(1e-5 * Math.pow(3, choice / 240.0));
        if (chains.acceptance(update) >= 0.8) {
          best = Math.min(best, chains.seconds(ensemble, update) / chains.acceptance(update));
        }
      }
    }
    return best;
  }

  @ParameterizedTest
  @CsvSource({"0.03, 1", "0.03, 4", "0.03, 32", "0.4, 1", "0.4, 8", "0.004, 4"})
  void comesNearTheCheapestUpdateAtLittleCost(double lowest, int count) {
    MadeUpChains chains = new MadeUpChains(lowest, 1, 0);
    Ensemble asked = MadeUpChains.ensemble(QUARKS + "chains = " + count);
    double cheapest = cheapest(chains, asked);
    DoubleSummaryStatistics excess = new DoubleSummaryStatistics();
    DoubleSummaryStatistics onTheWay = new DoubleSummaryStatistics();
    for (int seed = 0; seed < 8; seed++) {
      MadeUpChains.Ending ending = chains.tune(asked, seed);
      Update tuned = ending.ensemble().update();
      assertThat(chains.acceptance(tuned)).isBetween(0.72, 0.98);
      excess.accept(chains.seconds(asked, tuned) / chains.acceptance(tuned) / cheapest);
      onTheWay.accept(
          ending.seconds().stream().mapToDouble(s -> s).average().orElseThrow()
              / chains.seconds(asked, tuned));
    }

    assertThat(excess.getAverage()).isLessThan(1.15);
    assertThat(excess.getMax()).isLessThan(1.3);
    assertThat(onTheWay.getAverage()).isLessThan(1.25);
  }

  @Test
  void looksAtManyEnsemblesAsAtOneAfterTheOther() {
    Ensemble asked = MadeUpChains.ensemble(QUARKS);
    List<Neighbours.Look> looks =
        IntStream.range(0, 20)
            .mapToObj(
                seed -> new MadeUpChains(0.004 * Math.pow(1.25, seed), 1, 0).tune(asked, seed))
            .flatMap(ending -> ending.looks().stream())
            .sorted(Comparator.comparingInt(Neighbours.Look::now))
            .toList();
    int swayed = 0;
    for (int first = 0; first + 4 <= looks.size(); first++) {
      List<Neighbours.Look> few = looks.subList(first, first + 4);
      List<Optional<Tuning>> atOnce = tunings(new Neighbours(List.of()), few);
      Neighbours inTurn = new Neighbours(List.of());
      for (int i = 0; i < few.size(); i++) {
        List<Neighbours.Look> one = List.of(few.get(i));
        assertThat(tunings(inTurn, one)).containsExactly(atOnce.get(i));
        swayed += tunings(new Neighbours(List.of()), one).contains(atOnce.get(i)) ? 0 : 1;
      }
    }

    assertThat(swayed).as("looks that a neighbour has changed").isPositive();
  }

  private static List<Optional<Tuning>> tunings(
      Neighbours neighbours, List<Neighbours.Look> looks) {
    return neighbours.lookInOrder(looks).stream()
        .map(ruling -> ruling.ensemble().tuning())
        .toList();
  }

  @Test
  void leavesAColdStartAndThenRelaxes() {
    MadeUpChains cold = new MadeUpChains(0.03, 1, 1e4);
    Ensemble asked = MadeUpChains.ensemble(QUARKS + "start = cold");
    Update tuned = cold.tune(asked, 1).ensemble().update();
    assertThat(cold.seconds(asked, tuned) / cold.acceptance(tuned))
        .isLessThan(1.3 * cheapest(cold, asked));
  }

  @Test
  void followsQuarksThatGetLighter() {
    Ensemble asked = MadeUpChains.ensemble(QUARKS);
    for (int seed = 0; seed < 8; seed++) {
      assertThat(
              LIGHT.acceptance(
                  new MadeUpChains(0.03, 1, 0, 40).tune(asked, seed).ensemble().update()))
          .isGreaterThan(0.7);
    }
  }

  @Test
  void retreatsFromSpikes() {
    Ensemble asked = MadeUpChains.ensemble(QUARKS + "chains = 16");
    int usual = LIGHT.tune(asked, 1).ensemble().update().steps();
    assertThat(new MadeUpChains(0.03, 0.9 / usual, 0).tune(asked, 1).ensemble().update().steps())
        .isBetween(usual + 1, 2 * usual);
  }

  @Test
  void keepsWhatIsStated() {
    Ensemble asked =
        MadeUpChains.ensemble(
            QUARKS
                + "update { integrator = omelyan2, gauge_steps = 3, solver.force_tolerance = 1e-6 }");
    Update tuned = LIGHT.tune(asked, 1).ensemble().update();
    assertThat(tuned.integrators()).containsOnly(Integrator.OMELYAN2);
    assertThat(tuned.gaugeSteps()).isEqualTo(3);
    assertThat(tuned.monomials())
        .hasSizeGreaterThan(1)
        .allMatch(m -> tuned.forceTolerance(m) == 1e-6);

    Ensemble split =
        MadeUpChains.ensemble(
            QUARKS
                + "update.monomials = [{ kind = shifted-ratio, twisted_mass2 = 0.3, force_tolerance = 1e-8 }, { kind = shifted }]");
    List<Monomial> monomials = LIGHT.tune(split, 1).ensemble().update().monomials();
    assertThat(monomials.get(0)).isEqualTo(split.update().monomials().get(0));
    assertThat(monomials.get(1).forceTolerance()).isBetween(1e-6, 1e-4);
  }

  @Test
  void itsTextStatesTheSameUpdate() {
    Update tuned = LIGHT.tune(MadeUpChains.ensemble(QUARKS), 1).ensemble().update();
    assertThat(MadeUpChains.ensemble(QUARKS + tuned.toText()).update()).isEqualTo(tuned);
  }

  @Test
  void decidesAlikeFromWhatIsStored() {
    Study study = new StudyReader(List.of()).parse(QUARKS);
    Ensemble asked = study.ensembles().get(0);
    Ensemble stored =
        LIGHT
            .tune(
                asked,
                1,
                Optional.empty(),
                e -> Study.fromJson(study.withEnsembles(List.of(e)).toJson()).ensembles().get(0))
            .ensemble();
    assertThat(stored.updating()).isEqualTo(LIGHT.tune(asked, 1).ensemble().updating());
  }

  @Test
  void startsFromItsNeighbour() {
    Ensemble first = LIGHT.tune(MadeUpChains.ensemble(QUARKS), 1).ensemble();
    Ensemble next = MadeUpChains.ensemble(QUARKS + "theory.beta = 5.61");
    Optional<Update> known = new Neighbours(List.of(first)).nearestTo(next);
    assertThat(
            LIGHT
                .tune(next, 2, known, UnaryOperator.identity())
                .ensemble()
                .tuning()
                .orElseThrow()
                .stages())
        .allMatch(stage -> Splits.areAlike(stage.update().monomials(), first.update().monomials()));
    assertThat(
            new Neighbours(List.of(first))
                .nearestTo(MadeUpChains.ensemble(QUARKS + "theory.lattice = 8x8x8x8")))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "'', critical mass",
    "start = hot, start = near",
    "update.solver.force_tolerance = 0.1, too loose"
  })
  void givesUpSoonAndSaysWhy(String keys, String suspicion) {
    MadeUpChains.Ending ending =
        new MadeUpChains(0, 1, 0).tune(MadeUpChains.ensemble(QUARKS + keys), 1);
    assertThat(ending.seconds()).hasSizeLessThanOrEqualTo(10);
    assertThat(ending.ensemble().tuning().orElseThrow().note())
        .contains("no update works", "reached its limit", suspicion);
  }
}
