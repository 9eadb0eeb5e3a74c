package chainmail.driver.job;

import chainmail.driver.plan.Shares;
import chainmail.driver.plan.Tuner;
import chainmail.executor.Chain;
import chainmail.executor.ChainBatch;
import chainmail.executor.Outcome;
import chainmail.executor.Trajectory;
import chainmail.io.store.Group;
import chainmail.io.study.Ensemble;
import chainmail.io.study.Update;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs the pilot chains of ensembles whose steps are {@code auto}. They leave no rows. */
final class PilotTask {
  private final Worker worker;
  private final Starts starts;
  private final TuningProgress progress = new TuningProgress();
  private final long startedAt = System.nanoTime();

  /** One ensemble under tuning. */
  private record Tuning(Ensemble ensemble, Tuner tuner, List<Pilot> pilots) {}

  /** One pilot chain, and what it did in the present trial. */
  private static final class Pilot {
    final Chain chain;
    final List<Trajectory> trial = new ArrayList<>();
    Loader links;
    Loader linksAfterTrial;
    long trajectory;
    Optional<String> failure = Optional.empty();

    Pilot(Chain chain, Loader links) {
      this.chain = chain;
      this.links = links;
    }
  }

  private PilotTask(Worker worker) {
    this.worker = worker;
    starts = new Starts(worker.job().location());
  }

  /** The time limit is looked at only between lots: half a tuning is worth nothing. */
  static List<Tuner.Result> run(Worker worker, List<Ensemble> ensembles) throws IOException {
    PilotTask task = new PilotTask(worker);
    List<Tuner.Result> results = new ArrayList<>();
    for (List<Ensemble> alike : Shares.byKey(ensembles, PilotTask::shape)) {
      Ensemble first = alike.get(0);
      int capacity = worker.capacity(first, first.update(), List.of());
      for (List<Ensemble> lot : Shares.split(alike, Math.max(1, capacity / Tuner.pilots(first)))) {
        if (results.isEmpty() || !worker.shouldEnd()) {
          results.addAll(task.tune(lot, capacity));
        }
      }
    }
    return results;
  }

  static Object shape(Ensemble ensemble) {
    return ChainBatch.shape(ensemble.theory(), new Tuner(ensemble).update(), List.of());
  }

  private List<Tuner.Result> tune(List<Ensemble> ensembles, int capacity) throws IOException {
    List<Tuning> all = new ArrayList<>();
    for (Ensemble ensemble : ensembles) {
      List<Pilot> pilots = new ArrayList<>();
      for (int i = 0; i < Tuner.pilots(ensemble); i++) {
        Chain chain = worker.job().chain(ensemble, Group.IMPORTED_CHAIN - 1 - i);
        pilots.add(new Pilot(chain, starts.of(worker.job().study(), ensemble, i).loader()));
      }
      all.add(new Tuning(ensemble, new Tuner(ensemble), pilots));
    }
    for (List<Tuning> open = all;
        !open.isEmpty() && !worker.supervisor().wantsEnd();
        open = open.stream().filter(tuning -> tuning.tuner().result().isEmpty()).toList()) {
      for (List<Tuning> alike :
          Shares.byKey(open, t -> List.of(t.tuner().update().steps(), t.tuner().trialLength()))) {
        Tuner tuner = alike.get(0).tuner();
        List<Pilot> pilots = alike.stream().flatMap(tuning -> tuning.pilots().stream()).toList();
        for (List<Pilot> part : Shares.split(pilots, capacity)) {
          if (!runTrial(part, tuner.update(), tuner.trialLength())) {
            return results(all);
          }
        }
        alike.forEach(PilotTask::judge);
      }
    }
    return results(all);
  }

  private static List<Tuner.Result> results(List<Tuning> tunings) {
    return tunings.stream().flatMap(tuning -> tuning.tuner().result().stream()).toList();
  }

  /** Returns false if it was cut short. */
  private boolean runTrial(List<Pilot> pilots, Update update, int length) {
    List<Chain> chains = pilots.stream().map(pilot -> pilot.chain).toList();
    try (ChainBatch batch = new ChainBatch(worker.device(), chains, update, List.of())) {
      for (int slot = 0; slot < pilots.size(); slot++) {
        pilots.get(slot).links.load(batch, slot);
      }
      for (int step = 1; step <= length; step++) {
        worker.supervisor().checkCancelled();
        if (worker.supervisor().wantsEnd()) {
          return false;
        }
        advance(batch, pilots, step);
        progress
            .advance(Worker.secondsSince(startedAt), pilots.size(), update.steps())
            .ifPresent(worker.supervisor()::notice);
      }
      for (int slot = 0; slot < pilots.size(); slot++) {
        pilots.get(slot).linksAfterTrial = Loader.of(batch.field(slot));
      }
      return true;
    }
  }

  private static void advance(ChainBatch batch, List<Pilot> pilots, int step) {
    Map<Integer, Long> moves = new HashMap<>();
    for (int slot = 0; slot < pilots.size(); slot++) {
      if (pilots.get(slot).failure.isEmpty()) {
        moves.put(slot, pilots.get(slot).trajectory + step);
      }
    }
    if (!moves.isEmpty()) {
      batch
          .advance(moves)
          .forEach(
              (slot, outcome) -> {
                if (outcome instanceof Outcome.Failed<Trajectory> failed) {
                  pilots.get(slot).failure = Optional.of(failed.cause());
                } else {
                  pilots.get(slot).trial.add(outcome.orThrow());
                }
              });
    }
  }

  private static void judge(Tuning tuning) {
    List<Pilot> pilots = tuning.pilots();
    Optional<String> failure = pilots.stream().flatMap(p -> p.failure.stream()).findFirst();
    failure.ifPresent(tuning.tuner()::fail);
    boolean keep =
        failure.isEmpty()
            && tuning.tuner().take(pilots.stream().map(p -> p.trial).toList())
                == Tuner.Verdict.KEEP;
    for (Pilot pilot : pilots) {
      if (keep) {
        pilot.links = pilot.linksAfterTrial;
        pilot.trajectory += pilot.trial.size();
      }
      pilot.linksAfterTrial = null;
      pilot.trial.clear();
      pilot.failure = Optional.empty();
    }
  }
}
