package chainmail.driver.task;

import chainmail.driver.plan.Assignment;
import chainmail.executor.ChainBatch;
import chainmail.executor.Shape;
import chainmail.executor.device.OutOfDeviceMemoryException;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.study.Update;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Advances a task's groups until they are finished or the round ends. Each segment goes to the
 * groups that lag most, so a scan fills in evenly.
 */
public final class ChainTask {
  private final TaskResources resources;
  private final Starts starts;
  private final List<GroupWriter> groups = new ArrayList<>();
  private final Map<Shape, Integer> capacities = new HashMap<>();
  private int largestBatch = Integer.MAX_VALUE;

  private ChainTask(TaskResources resources) {
    this.resources = resources;
    starts = new Starts(resources.spec().location());
  }

  public static void run(TaskResources resources, List<Assignment> assignments) throws IOException {
    if (resources.folder().runs().head().isEmpty()) {
      throw new IOException(
          resources.driver().host() + " does not see the study in " + resources.spec().location());
    }
    ChainTask task = new ChainTask(resources);
    boolean ended;
    do {
      ended = task.tryAll(assignments);
    } while (!ended);
  }

  /** Chains may share a batch if their shapes are equal. */
  public static Shape shape(Ensemble ensemble, Update update) {
    return ChainBatch.shape(ensemble.theory(), update, ensemble.measurements());
  }

  /** Returns false if it must start over, from what is committed. */
  private boolean tryAll(List<Assignment> assignments) throws IOException {
    try (Writers writers = new Writers(resources.host())) {
      try {
        groups.clear();
        for (Assignment assignment : assignments) {
          groups.add(new GroupWriter(resources, writers, assignment));
        }
        return runSegments();
      } catch (IOException | UncheckedIOException e) {
        // A rival's commits delete the checkpoints that this task was about to read.
        if (groups.stream().noneMatch(GroupWriter::isOvertaken)) {
          throw e;
        }
        return false;
      } finally {
        groups.forEach(GroupWriter::discardDraft);
        groups.forEach(GroupWriter::awaitCommit);
      }
    }
  }

  private boolean runSegments() throws IOException {
    Optional<SegmentRunner.Choice> next = choose();
    while (next.isPresent()) {
      SegmentRunner runner = new SegmentRunner(resources, next.get(), starts);
      try (runner) {
        boolean staysLoaded;
        do {
          runner.runSegment(() -> groups.forEach(GroupWriter::awaitCommit));
          next = resources.shouldEnd() ? Optional.empty() : choose();
          staysLoaded = next.filter(runner::continuesAs).isPresent();
          if (!staysLoaded) {
            runner.close(); // Before the commit, whose profile then includes it.
          }
          runner.commit();
        } while (staysLoaded);
      } catch (OutOfDeviceMemoryException e) {
        largestBatch = runner.largestBatch() / 2;
        if (largestBatch == 0) {
          throw e;
        }
        resources.driver().notice("Device memory ran out; trying batches of " + largestBatch + ".");
        return false;
      }
    }
    return true;
  }

  /** The group that lags most, and as many of its shape as fill a batch. */
  private Optional<SegmentRunner.Choice> choose() {
    Map<GroupWriter, Double> progress = new HashMap<>();
    groups.stream()
        .filter(GroupWriter::hasWork)
        .forEach(group -> progress.put(group, group.progress()));
    List<GroupWriter> waiting =
        groups.stream()
            .filter(progress::containsKey)
            .sorted(Comparator.comparing(progress::get))
            .toList();
    if (waiting.isEmpty()) {
      return Optional.empty();
    }
    Ensemble first = waiting.get(0).assignment().ensemble();
    Update update = waiting.get(0).nextUpdate();
    Shape shape = shape(first, update);
    int fitting =
        capacities.computeIfAbsent(
            shape, s -> resources.capacity(first, update, first.measurements()));
    int capacity = Math.min(largestBatch, fitting);
    Set<GroupWriter> chosen = new HashSet<>();
    int chains = 0;
    for (GroupWriter group : waiting) {
      if (chosen.isEmpty()
          || (chains + group.chains().size() <= capacity
              && shape.equals(shape(group.assignment().ensemble(), group.nextUpdate())))) {
        chosen.add(group);
        chains += group.chains().size();
      }
    }
    return Optional.of(
        new SegmentRunner.Choice(
            groups.stream().filter(chosen::contains).toList(), update, capacity));
  }
}
