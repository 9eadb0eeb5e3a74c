package chainmail.driver.run;

import static java.util.stream.Collectors.groupingBy;

import chainmail.driver.plan.Plan;
import chainmail.driver.plan.Reach;
import chainmail.driver.plan.RunSpec;
import chainmail.driver.spark.Cluster;
import chainmail.driver.task.MeasureTask;
import chainmail.io.BadInputException;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.store.Damage;
import chainmail.io.store.Group;
import chainmail.io.store.StoredStudy;
import chainmail.io.study.Measurement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The command {@code measure}: on a study's stored fields, and on files from other codes. */
public final class MeasureRun {
  private MeasureRun() {}

  /** How many fields this run measured, and on how many it failed. */
  public record Count(String ensemble, String measurement, int measured, int failed) {}

  /**
   * How it ended.
   *
   * @param refusals a file and a cause each
   * @param stopped by the time limit or a signal, with work left
   */
  public record Result(
      List<Count> counts, List<String> refusals, List<Damage> damage, boolean stopped) {}

  /**
   * {@code files} are names of files and folders, or globs; with none, kept fields are measured.
   */
  public static Result run(RunRequest request, List<String> files) throws IOException {
    try (RunContext context = new RunContext(request)) {
      return run(context, files);
    } catch (Cluster.Stopped e) {
      return new Result(List.of(), List.of(), List.of(), true);
    }
  }

  private static Result run(RunContext context, List<String> files) throws IOException {
    Plan plan = context.plan();
    List<Ensemble> ensembles = plan.study().ensembles();
    if (ensembles.stream().allMatch(ensemble -> ensemble.measurements().isEmpty())) {
      throw new BadInputException("measure: the study lists no measurement");
    }
    if (files.isEmpty() && plan.stored().isEmpty()) {
      throw new BadInputException(
          context.folder().location()
              + " holds no study; run it first, or give files with --fields");
    }
    if (files.isEmpty()) {
      Reach.ofMeasure(plan).forEach(context.progress()::notice);
    }
    List<Damage> damage = StoredRows.check(plan, context.progress());
    Imports imports = Imports.find(files, ensembles, context.folder().location());
    context.checkCluster(plan);
    imports.verify(context, context.spec(plan));
    Optional<StoredStudy> stored = register(context, plan);
    while (stored.isEmpty()) {
      plan = context.plan();
      stored = register(context, plan);
    }
    RunSpec spec = context.spec(plan);

    Imports.Result imported = imports.commit(stored.get(), context.progress()::notice);
    List<Group> groups =
        stored.get().allGroups().stream()
            .filter(group -> files.isEmpty() || imported.groups().contains(group))
            .toList();
    MeasureRounds.Result result =
        new MeasureRounds(context, stored.get(), spec).measure(groups, imported.paths());
    new StoredResults(stored.get()).deleteIfStale();
    return new Result(
        totals(ensembles, result.counts()), imports.refusals(), damage, result.stopped());
  }

  private static Optional<StoredStudy> register(RunContext context, Plan plan) throws IOException {
    return Registration.commit(
        context.folder(), plan, plan.storedGroups(), context.request(), context.started());
  }

  private static List<Count> totals(List<Ensemble> ensembles, List<MeasureTask.Count> counts) {
    var byEnsemble = counts.stream().collect(groupingBy(MeasureTask.Count::ensemble));
    List<Count> totals = new ArrayList<>();
    for (Ensemble ensemble : ensembles) {
      for (Measurement measurement : ensemble.measurements()) {
        List<MeasureTask.Count> own =
            byEnsemble.getOrDefault(ensemble.id(), List.of()).stream()
                .filter(count -> count.measurement().equals(measurement.name()))
                .toList();
        totals.add(
            new Count(
                ensemble.id(),
                measurement.name(),
                own.stream().mapToInt(MeasureTask.Count::measured).sum(),
                own.stream().mapToInt(MeasureTask.Count::failed).sum()));
      }
    }
    return totals;
  }
}
