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
  private static final int AT_ONCE = 4 * Runtime.getRuntime().availableProcessors();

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

  private record Look(Due due, List<Update> familiar, Tuner.Ruling ruling) {}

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

  /**
   * The ensembles as they go on. Each look knows the updates that those before it chose. These
   * seldom add a new one, so several looks are made at once, and made again if one did.
   */
  List<Ensemble> look(List<Due> all, Consumer<DecisionRow> decisions) {
    List<Due> due = all.stream().filter(Due::endsTrial).toList();
    List<Ensemble> after = new ArrayList<>();
    for (int done = 0; done < due.size(); ) {
      List<Look> looks =
          due.subList(done, Math.min(due.size(), done + AT_ONCE)).parallelStream()
              .map(this::look)
              .toList();
      for (Look look : looks) {
        if (!look.familiar.equals(neighbours.familiarTo(look.due.lead()))) {
          break;
        }
        Ensemble tuned = look.ruling.ensemble();
        neighbours.add(tuned);
        for (Ensemble member : look.due.tied) {
          Ensemble next = member.withUpdate(tuned.update(), tuned.tuning().orElseThrow());
          decisions.accept(row(study, run, next, look.due.now, look.ruling.reason()));
          after.add(next);
        }
        done++;
      }
    }
    return after;
  }

  private Look look(Due due) {
    List<Update> familiar = neighbours.familiarTo(due.lead());
    return new Look(
        due, familiar, Tuner.look(due.lead(), due.now, trials(due.tied, survey), familiar));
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
