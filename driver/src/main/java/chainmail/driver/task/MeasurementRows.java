package chainmail.driver.task;

import chainmail.executor.Chain;
import chainmail.executor.Reading;
import chainmail.io.table.RowSet;
import chainmail.io.table.Tables;
import chainmail.io.table.Tables.MeasurementRow;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/** Makes the rows of a measurement, taken inline or later. */
final class MeasurementRows {
  private MeasurementRows() {}

  static void add(
      RowSet rows,
      String study,
      Chain chain,
      long trajectory,
      String name,
      List<Reading> readings) {
    for (Reading reading : readings) {
      rows.add(
          Tables.MEASUREMENTS,
          new MeasurementRow(
              study,
              chain.ensemble(),
              chain.number(),
              trajectory,
              name,
              reading.observable(),
              reading.value(),
              orNull(reading.fermion()),
              orNull(reading.valenceMass()),
              orNull(reading.t()),
              orNull(reading.r()),
              orNull(reading.flowTime()),
              orNull(reading.sample())));
    }
  }

  private static Integer orNull(OptionalInt key) {
    return key.isPresent() ? key.getAsInt() : null;
  }

  private static Double orNull(OptionalDouble key) {
    return key.isPresent() ? key.getAsDouble() : null;
  }
}
