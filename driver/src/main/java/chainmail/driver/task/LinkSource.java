package chainmail.driver.task;

import chainmail.executor.ChainBatch;
import chainmail.io.field.GaugeField;
import chainmail.io.store.Checkpoint;
import chainmail.io.store.Io;

/** Puts a chain's links into a slot of a batch. */
interface LinkSource {
  void load(ChainBatch batch, int slot);

  static LinkSource of(GaugeField field) {
    return (batch, slot) -> batch.load(slot, field);
  }

  static LinkSource of(Checkpoint checkpoint, int index) {
    return (batch, slot) -> batch.load(slot, Io.get(() -> checkpoint.field(index)));
  }
}
