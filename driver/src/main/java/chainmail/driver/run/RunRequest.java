package chainmail.driver.run;

import chainmail.driver.spark.SparkSettings;
import chainmail.executor.Devices;
import chainmail.io.ensemble.Study;
import chainmail.io.store.Location;
import java.io.PrintWriter;

/**
 * One invocation of {@code run} or {@code measure}.
 *
 * @param command as typed, for the table {@code runs}
 * @param log where progress goes
 */
public record RunRequest(
    Study study,
    Location out,
    SparkSettings spark,
    Devices.Choice device,
    String command,
    String version,
    PrintWriter log) {}
