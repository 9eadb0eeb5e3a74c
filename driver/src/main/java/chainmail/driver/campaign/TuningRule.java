package chainmail.driver.campaign;

import chainmail.driver.plan.Plan;
import chainmail.driver.plan.Survey;
import chainmail.driver.tuning.Neighbours;
import chainmail.driver.tuning.Tuner;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.ensemble.Study;
import chainmail.io.store.ChainState;
import chainmail.io.store.StoredStudy;
import chainmail.io.study.Update;
import chainmail.io.table.Tables.DecisionRow;
import chainmail.io.tuning.Trial;
import chainmail.io.tuning.Tuning;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Hands the chains' trials to the tuner, and records what it makes of them. */
public final class TuningRule {
  static final String TRIAL = "trial-steps";

  private final String study;
  private final int run;
  private final Survey survey;
  private final Neighbours neighbours;

  /** The ensembles of one ladder, or a single one, that wait at a trajectory. */
  record Due(List<Ensemble> tied, int now) {
    Ensemble lead() {
      return tied.get(tied.size() - 1);
    }

    boolean endsTrial() {
      return lead().tuning().orElseThrow().last().until() <= now || lead().thermalise() <= now;
    }
  }

  TuningRule(String study, int run, Survey survey, List<Ensemble> ensembles) {
    this.study = study;
    this.run = run;
    this.survey = survey;
    neighbours = new Neighbours(ensembles);
  }

  static List<Trial> trials(List<Ensemble> tied, Survey survey) {
    return tied.stream()
        .flatMap(e -> survey.standing(e).chains().values().stream())
        .filter(chain -> !chain.failed() && chain.trial() != null)
        .map(ChainState::trial)
        .toList();
  }

  /** The ensembles whose trials have ended, as they go on. */
  List<Ensemble> look(List<Due> all, Consumer<DecisionRow> decisions) {
    List<Due> due = all.stream().filter(Due::endsTrial).toList();
    List<Tuner.Ruling> rulings =
        neighbours.lookInOrder(
            due.stream()
                .map(d -> new Neighbours.Look(d.lead(), d.now, trials(d.tied, survey)))
                .toList());
    List<Ensemble> after = new ArrayList<>();
    for (int i = 0; i < due.size(); i++) {
      Ensemble tuned = rulings.get(i).ensemble();
      for (Ensemble member : due.get(i).tied) {
        Ensemble next = member.withUpdate(tuned.update(), tuned.tuning().orElseThrow());
        decisions.accept(row(study, run, next, due.get(i).now, rulings.get(i).reason()));
        after.add(next);
      }
    }
    return after;
  }

  /** What pilots have decided between two studies. */
  public static List<DecisionRow> ofPilots(StoredStudy before, Study after, int run) {
    Set<String> untuned =
        before.study().ensembles().stream()
            .filter(e -> e.tuning().isEmpty())
            .map(Ensemble::id)
            .collect(Collectors.toSet());
    return after.ensembles().stream()
        .filter(e -> untuned.contains(e.id()) && e.tuning().isPresent())
        .map(
            e ->
                row(
                    before.id(),
                    run,
                    e,
                    0,
                    Plan.needsTuning(e) ? e.tuning().orElseThrow().note() : e.update().toText()))
        .toList();
  }

  private static DecisionRow row(String study, int run, Ensemble ensemble, int now, String reason) {
    Tuning tuning = ensemble.tuning().orElseThrow();
    String name =
        switch (tuning.state()) {
          case OPEN -> TRIAL;
          case FROZEN -> "steps";
          case FAILED -> "no-update";
        };
    Update update =
        tuning.state() == Tuning.State.FROZEN ? ensemble.update() : tuning.last().update();
    return new DecisionRow(study, ensemble.id(), run, now, name, update.steps(), reason);
  }
}
