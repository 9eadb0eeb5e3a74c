package chainmail.driver.task;

import chainmail.executor.Chain;
import chainmail.executor.Reading;
import chainmail.io.table.Tables.MeasurementRow;
import java.util.List;

/** Makes the rows of a measurement, taken inline or later. */
final class MeasurementRows {
  private MeasurementRows() {}

  static List<MeasurementRow> of(
      String study, Chain chain, long trajectory, String name, List<Reading> readings) {
    return readings.stream()
        .map(
            reading ->
                new MeasurementRow(
                    study,
                    chain.ensemble(),
                    chain.number(),
                    trajectory,
                    name,
                    reading.observable(),
                    reading.value(),
                    reading.at(),
                    reading.sample().isPresent() ? reading.sample().getAsInt() : null))
        .toList();
  }
}
