package chainmail.driver.run;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toMap;

import chainmail.driver.plan.Groups;
import chainmail.driver.plan.Pilots;
import chainmail.driver.plan.Plan;
import chainmail.driver.plan.RunSpec;
import chainmail.driver.plan.Shares;
import chainmail.driver.progress.Progress;
import chainmail.driver.spark.Cluster;
import chainmail.driver.task.ChainTask;
import chainmail.driver.task.HostMemory;
import chainmail.driver.task.Starts;
import chainmail.executor.ChainBatch;
import chainmail.io.BadInputException;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.store.Checkpoint;
import chainmail.io.store.Draft;
import chainmail.io.store.Group;
import chainmail.io.store.StudyFolder;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/** The checks that come before a run commits anything. */
public final class Preflight {
  private Preflight() {}

  private record DeviceReport(String name, boolean gpu, long freeBytes, HostMemory host)
      implements Serializable {}

  /** Reads every start field that a new chain will need. Needs no Spark. */
  public static void checkStarts(Plan plan, StudyFolder folder) throws IOException {
    Starts starts = new Starts(folder.location());
    for (Ensemble ensemble : plan.study().ensembles()) {
      Set<Integer> begun = plan.survey().chains(ensemble.id()).keySet();
      int pilots = Plan.needsTuning(ensemble) ? Pilots.count(ensemble) : 0;
      for (int chain = 0; chain < Math.max(ensemble.chains(), pilots); chain++) {
        if (chain < pilots || !begun.contains(chain)) {
          starts.check(ensemble, chain);
        }
      }
    }
  }

  /** Opens the devices, says which they are, and refuses a lattice that one cannot hold. */
  static void checkDevices(Cluster cluster, RunSpec spec, Plan plan, Progress progress) {
    List<Ensemble> ensembles = plan.study().ensembles();
    List<DeviceReport> devices =
        cluster.once(
            spec,
            Collections.nCopies(cluster.tasksAtOnce(), 0),
            (resources, unused) ->
                new DeviceReport(
                    resources.device().name(),
                    resources.device().isGpu(),
                    resources.deviceBytes(),
                    resources.host()));
    for (List<DeviceReport> alike : Shares.byKey(devices, DeviceReport::name)) {
      DeviceReport device = alike.get(0);
      progress.notice(
          "Device: "
              + (device.gpu() ? "cuda, " + device.name() : "host (CPU)")
              + (alike.size() > 1 ? ", in " + alike.size() + " tasks at a time" : ""));
    }
    long free = devices.stream().mapToLong(DeviceReport::freeBytes).min().orElseThrow();
    for (List<Ensemble> alike : Shares.byKey(ensembles, e -> ChainTask.shape(e, e.update()))) {
      Ensemble ensemble = alike.get(0);
      long needed =
          ChainBatch.deviceBytes(ensemble.theory(), ensemble.update(), ensemble.measurements(), 1);
      if (needed > free) {
        throw new BadInputException(
            "theory.lattice: one chain of %s needs %s bytes of device memory, and %s bytes are free"
                .formatted(ensemble.id(), needed, free));
      }
    }
    checkHost(
        devices.stream()
            .map(DeviceReport::host)
            .min(comparingLong(HostMemory::batchBytes))
            .orElseThrow(),
        ensembles,
        Groups.extend(plan.storedGroups(), ensembles, cluster.expectedTasks()));
  }

  /** The fields of a group, and those of an ensemble's pilots, are in memory together. */
  private static void checkHost(HostMemory host, List<Ensemble> ensembles, List<Group> groups) {
    Map<String, Integer> largest =
        groups.stream().collect(toMap(Group::ensemble, Group::chains, Math::max));
    ToLongFunction<Ensemble> held =
        e ->
            Math.max(Plan.needsTuning(e) ? Pilots.count(e) : 0, largest.get(e.id()))
                * Checkpoint.fieldBytes(e.theory());
    Ensemble heaviest = Collections.max(ensembles, comparingLong(held));
    host.require(heaviest.id(), held.applyAsLong(heaviest));
  }

  /** Refuses a folder that the driver cannot write, or that an executor does not share. */
  static void checkFolder(Cluster cluster, RunSpec spec, StudyFolder folder) throws IOException {
    List<String> strangers;
    boolean swept;
    do {
      Draft marker = folder.draft();
      try {
        marker.create("marker").close();
      } catch (IOException e) {
        if (!marker.wasSwept()) {
          throw new BadInputException(folder.location() + " cannot be written: " + e, e);
        }
      }
      String path = marker.folder();
      strangers =
          cluster.once(
              spec,
              Collections.nCopies(cluster.tasksAtOnce(), 0),
              (resources, unused) ->
                  resources.folder().storage().exists(path) ? "" : resources.driver().host());
      swept = marker.wasSwept(); // By another driver, just now.
      marker.discard();
    } while (swept);
    List<String> hosts = strangers.stream().filter(host -> !host.isEmpty()).distinct().toList();
    if (!hosts.isEmpty()) {
      throw new BadInputException(
          "%s is not shared with the executors on %s; --out must name a shared file system or HDFS"
              .formatted(folder.location(), String.join(", ", hosts)));
    }
  }
}
