package chainmail.driver.spark;

import chainmail.driver.plan.RunSpec;
import chainmail.driver.task.DriverLink;
import chainmail.driver.task.HostMemory;
import chainmail.driver.task.TaskResources;
import chainmail.executor.Devices;
import chainmail.executor.device.Device;
import chainmail.executor.device.DeviceLostException;
import chainmail.io.store.StudyFolder;
import java.io.IOException;
import java.io.Serializable;
import org.apache.spark.api.java.function.Function;

/**
 * Gives a piece of work its device and its line to the driver, on an executor.
 *
 * @param share of the device that the task may fill
 * @param neighbours the tasks that an executor runs at a time, this one among them
 */
record DeviceTask<T, R>(
    RunSpec spec, Devices.Choice choice, double share, int neighbours, Work<T, R> work)
    implements Function<T, R> {

  private static final double USABLE_MEMORY = 0.9;
  private static final int LOST_DEVICE_STATUS = 70;

  /** What a task does with its share of a round. */
  public interface Work<T, R> extends Serializable {
    R run(TaskResources resources, T share) throws IOException;
  }

  @Override
  public R call(T input) throws IOException {
    try (SparkDriverLink driver = new SparkDriverLink()) {
      try {
        return run(input, driver);
      } catch (DeviceLostException e) {
        DevicePool.poison(e);
        retireExecutor(e, driver);
        throw e;
      }
    }
  }

  private R run(T input, DriverLink driver) throws IOException {
    DevicePool.Lease lease = DevicePool.lease(choice);
    Device device = lease.device();
    long bytes = (long) (USABLE_MEMORY * share * (double) device.freeBytes());
    HostMemory host =
        HostMemory.ofThisProcess(
            neighbours, isLocal() ? "spark.driver.memory" : "spark.executor.memory");
    TaskResources resources =
        new TaskResources(spec, StudyFolder.at(spec.location()), device, bytes, host, driver);
    try {
      return work.run(resources, input);
    } finally {
      lease.giveBack();
    }
  }

  private static boolean isLocal() {
    return SparkSettings.isLocal(ReportPlugin.executor().conf());
  }

  /**
   * Spark would repeat a failed task on the same executor, so that has to go. Under a local master
   * it is the driver, and the run fails instead.
   */
  private static void retireExecutor(DeviceLostException cause, SparkDriverLink driver) {
    if (!isLocal()) {
      driver.notice("Retiring the executor on " + driver.host() + ": " + cause.getMessage());
      driver.close();
      Runtime.getRuntime().halt(LOST_DEVICE_STATUS);
    }
  }
}
