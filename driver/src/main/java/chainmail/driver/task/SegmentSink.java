package chainmail.driver.task;

import chainmail.executor.Chain;
import chainmail.io.field.GaugeField;
import chainmail.io.table.Table;

/** Where the rows and kept fields of a chain go: into the segment that is under way. */
interface SegmentSink {
  <R extends Record> void add(Table<R> table, R row);

  void keep(Chain chain, long trajectory, GaugeField field, double plaquette);

  /** Whether another writer has won a commit, so that nothing more can be stored. */
  boolean isLost();
}
