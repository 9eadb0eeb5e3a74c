package chainmail.driver.campaign;

import static java.util.stream.Collectors.partitioningBy;

import chainmail.driver.analysis.Analyzer;
import chainmail.driver.analysis.Cuts;
import chainmail.driver.analysis.Results;
import chainmail.driver.analysis.Studies;
import chainmail.driver.analysis.data.EstimateRow;
import chainmail.driver.analysis.equilibrium.Settling;
import chainmail.driver.analysis.offers.Offers;
import chainmail.driver.analysis.search.Trail;
import chainmail.driver.catalog.Catalog;
import chainmail.driver.catalog.OpenStudy;
import chainmail.driver.parallel.Workers;
import chainmail.driver.plan.Survey;
import chainmail.driver.tuning.Tuner;
import chainmail.io.BadInputException;
import chainmail.io.ensemble.Aim;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.ensemble.ErrorTarget;
import chainmail.io.ensemble.Ladders;
import chainmail.io.ensemble.Placement;
import chainmail.io.ensemble.Rerun;
import chainmail.io.ensemble.Study;
import chainmail.io.ensemble.Thermalisation;
import chainmail.io.store.ChainState;
import chainmail.io.store.StoredStudy;
import chainmail.io.study.coordinates.RowName;
import chainmail.io.table.Tables.DecisionRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * From a study and its rows so far to the next study. An ensemble is looked at when all its healthy
 * chains have reached the trajectory that the last decision named, and they go no further until the
 * next. So each decision follows from fixed rows, whatever the cluster does and whenever it is
 * killed.
 */
public final class Campaign {
  private static final int MOST_LINES = 6;

  private final StoredStudy stored;
  private final Study study;
  private final Survey survey;
  private final int run;
  private final Map<String, Ensemble> next = new LinkedHashMap<>();
  private final List<DecisionRow> decisions = new ArrayList<>();

  /** The study to go on with, and the rows of {@code decisions} that say why. */
  public record Turn(Study study, List<DecisionRow> decisions) {}

  /** For the log: the first decisions, but for the tuner's trials. */
  public static List<String> lines(List<DecisionRow> all) {
    List<DecisionRow> decisions =
        all.stream().filter(d -> !d.name().equals(TuningRule.TRIAL)).toList();
    List<String> lines = new ArrayList<>();
    decisions.stream()
        .limit(MOST_LINES)
        .forEach(
            d ->
                lines.add(
                    "%s: %s %s (%s)".formatted(d.ensemble(), d.name(), d.value(), d.reason())));
    if (decisions.size() > MOST_LINES) {
      lines.add("The table 'decisions' has %s more.".formatted(decisions.size() - MOST_LINES));
    }
    return lines;
  }

  private Campaign(StoredStudy stored, Survey survey, int run) {
    this.stored = stored;
    this.study = stored.study();
    this.survey = survey;
    this.run = run;
    study.ensembles().forEach(ensemble -> next.put(ensemble.id(), ensemble));
  }

  /** Refuses a target or a quest on a row that the run will not give. Needs no Spark. */
  public static void check(Study study) {
    for (Ensemble ensemble : study.ensembles().stream().filter(e -> e.aim().isSet()).toList()) {
      Offers offers = Offers.of(ensemble.theory(), ensemble.measurements());
      List<ErrorTarget> targets = ensemble.aim().targets();
      for (int i = 0; i < targets.size(); i++) {
        String key =
            i < ensemble.aim().stated().size() ? "target." + i : study.quest().orElseThrow().key();
        RowName row = targets.get(i).row();
        if (Offers.OF_SCAN.contains(row.observable())) {
          throw new BadInputException(
              "%s: %s belongs to a whole scan; ask for it with search { parameter = beta, observable = polyakov_susceptibility, maximum = true, ... }"
                  .formatted(key, row.observable()));
        }
        offers.require(key, row);
      }
    }
  }

  /** Makes the decisions that are due; there may be none. A quest needs its blueprint. */
  public static Turn turn(
      StoredStudy stored, Survey survey, int run, Function<Catalog, Workers> workers)
      throws IOException {
    Campaign campaign = new Campaign(stored, survey, run);
    campaign.decide(workers);
    Ladders.tied(stored.study().ensembles()).forEach(campaign::tuneRungs);
    campaign.tuneUpdates();
    return new Turn(
        Ladders.form(stored.study().withEnsembles(List.copyOf(campaign.next.values()))),
        campaign.decisions);
  }

  private void decide(Function<Catalog, Workers> workers) throws IOException {
    Map<Boolean, List<Ensemble>> due =
        study.ensembles().stream()
            .filter(this::isDue)
            .collect(partitioningBy(e -> e.thermalisation().isOver()));
    Set<String> analysed = ids(due.get(true));
    // A line that has nothing due is finished, or was asked something new. One last look tells.
    boolean nothingDue = due.get(false).isEmpty() && analysed.isEmpty();
    Trail.lines(study).values().stream()
        .filter(points -> points.stream().allMatch(this::mayFinishNow))
        .filter(points -> nothingDue || points.stream().anyMatch(Ensemble::awaitsDecision))
        .forEach(points -> analysed.addAll(ids(points)));
    if (due.get(false).isEmpty() && analysed.isEmpty()) {
      return;
    }

    if (!due.get(false).isEmpty()) {
      Map<String, Settling> seen = Cuts.ofPilots(rowsOf(ids(due.get(false)), workers));
      due.get(false)
          .forEach(pilot -> thermalise(pilot, seen.getOrDefault(pilot.id(), Settling.NOTHING)));
    }
    if (!analysed.isEmpty()) {
      Results results = Analyzer.steer(rowsOf(analysed, workers));
      Map<String, List<EstimateRow>> estimates = results.estimatesByEnsemble();
      for (Ensemble ensemble : due.get(true)) {
        lengthen(
            ensemble,
            new LengthRule(ensemble, estimates.getOrDefault(ensemble.id(), List.of()))
                .look(healthyChains(ensemble)));
      }
      for (Trail trail :
          Trail.all(
              study.withEnsembles(List.copyOf(next.values())),
              stored.id(),
              estimates,
              results.scans(),
              results.fluctuations())) {
        if (trail.visits().stream()
            .allMatch(
                visit ->
                    !visit.ensemble().awaitsDecision()
                        && analysed.contains(visit.ensemble().id()))) {
          trail.move().placements().forEach(this::place);
        }
      }
    }
  }

  private Studies rowsOf(Set<String> ids, Function<Catalog, Workers> workers) throws IOException {
    Catalog catalog = Catalog.of(OpenStudy.ofEnsembles(stored, ids));
    return new Studies(workers.apply(catalog), catalog, ids::contains);
  }

  /** An ensemble that has lost all its chains waits for a retry, unless a quest waits for it. */
  private boolean isDue(Ensemble ensemble) {
    boolean asks = !ensemble.thermalisation().isOver() || ensemble.aim().isOpen();
    return asks && ensemble.ladderLook().isEmpty() && waitsAt(ensemble.lastTrajectory(), ensemble);
  }

  private boolean waitsAt(long trajectory, Ensemble ensemble) {
    Collection<ChainState> chains = survey.standing(ensemble).chains().values();
    return ensemble.awaitsDecision()
        && chains.size() == ensemble.chains()
        && chains.stream().allMatch(chain -> chain.failed() || chain.trajectory() >= trajectory)
        && (ensemble.aim().placed().isPresent() || !chains.stream().allMatch(ChainState::failed));
  }

  private boolean mayFinishNow(Ensemble point) {
    return !point.awaitsDecision() || (point.thermalisation().isOver() && isDue(point));
  }

  private int healthyChains(Ensemble ensemble) {
    return (int)
        survey.standing(ensemble).without(study.excluded(ensemble)).chains().values().stream()
            .filter(chain -> !chain.failed())
            .count();
  }

  private void thermalise(Ensemble pilot, Settling seen) {
    int healthy = healthyChains(pilot);
    Thermalisation decided =
        healthy > 0
            ? PilotRule.look(
                pilot,
                seen,
                healthy,
                Tuner.objection(pilot, TuningRule.trials(List.of(pilot), survey)))
            : pilot
                .thermalisation()
                .with(
                    Thermalisation.State.REACHED, pilot.thermalise(), "no chain is left to watch");
    Ensemble after = pilot.withThermalisation(decided);
    recordThermalisation(pilot, after);
    if (decided.isOver() && after.aim().isSet()) {
      Ensemble first = LengthRule.first(after);
      record(pilot, first, "trajectories", first.trajectories(), first.aim().stage().note());
    }
  }

  private void recordThermalisation(Ensemble before, Ensemble after) {
    Thermalisation decided = after.thermalisation();
    String name =
        decided.isOver() ? "thermalise" : decided.hasFailed() ? "no-equilibrium" : "next-look";
    record(before, after, name, decided.trajectories(), decided.note());
  }

  /** A ladder thermalises as a whole, which may overrule what one of its ensembles has decided. */
  private void tuneRungs(List<Ensemble> ladder) {
    OptionalInt look = LadderRule.nextLook(ladder.get(0));
    if (look.isEmpty() || !ladder.stream().allMatch(e -> waitsAt(look.getAsInt(), e))) {
      return;
    }
    LadderRule.Tuned tuned =
        LadderRule.look(
            Ladders.inStep(ladder.stream().map(e -> next.get(e.id())).toList()),
            look.getAsInt(),
            survey);
    for (int k = 0; k < ladder.size(); k++) {
      Ensemble after = tuned.ladder().get(k);
      if (!next.put(after.id(), after).thermalisation().equals(after.thermalisation())) {
        decisions.removeIf(decision -> decision.ensemble().equals(after.id()));
        recordThermalisation(ladder.get(k), after);
      }
    }
    decisions.add(
        new DecisionRow(
            stored.id(),
            ladder.get(0).id(),
            run,
            look.getAsInt(),
            "rungs",
            tuned.rungs(),
            tuned.reason()));
  }

  /** Comes last, since the tuner must know whether thermalisation has ended. */
  private void tuneUpdates() {
    List<TuningRule.Due> due =
        Ladders.tied(study.ensembles()).stream()
            .filter(
                tied ->
                    tied.stream()
                        .allMatch(
                            e ->
                                e.tuningLook().isPresent()
                                    && waitsAt(e.tuningLook().getAsInt(), e)))
            .map(
                tied ->
                    new TuningRule.Due(
                        Ladders.inStep(tied.stream().map(e -> next.get(e.id())).toList()),
                        tied.get(0).tuningLook().getAsInt()))
            .toList();
    if (!due.isEmpty()) {
      due.forEach(waiting -> waiting.tied().forEach(e -> next.put(e.id(), e)));
      new TuningRule(stored.id(), run, survey, study.ensembles())
          .look(due, decisions::add)
          .forEach(e -> next.put(e.id(), e));
    }
  }

  private void lengthen(Ensemble before, Ensemble after) {
    Aim.Stage stage = after.aim().stage();
    String name =
        after.aim().isOpen()
            ? "trajectories"
            : stage.state() == Aim.State.MET ? "target-met" : "target-missed";
    record(before, after, name, after.trajectories(), stage.note());
  }

  private void place(Placement placement) {
    Ensemble fresh = study.points().blueprint().orElseThrow().at(placement);
    Ensemble known =
        Optional.ofNullable(next.get(fresh.id()))
            .or(
                () ->
                    study.dropped().stream()
                        .filter(old -> old.id().equals(fresh.id()))
                        .findAny()
                        .map(old -> Rerun.takeUp(old, fresh, survey.reached(old.id()))))
            .orElse(null);
    Ensemble point =
        known == null
            ? fresh
            : known.withLength(known.trajectories(), known.aim().renewed(placement));
    next.put(point.id(), point);
    decisions.add(
        new DecisionRow(
            stored.id(),
            point.id(),
            run,
            survey.reached(point.id()),
            "point",
            placement.round(),
            placement.change()));
  }

  private void record(Ensemble before, Ensemble after, String name, long value, String reason) {
    next.put(after.id(), after);
    decisions.add(
        new DecisionRow(
            stored.id(), after.id(), run, before.lastTrajectory(), name, value, reason));
  }

  private static Set<String> ids(List<Ensemble> ensembles) {
    return ensembles.stream().map(Ensemble::id).collect(Collectors.toCollection(HashSet::new));
  }
}
