package chainmail.io.field;

import java.nio.DoubleBuffer;

/** Walks a field in time. The last two slices asked for stay valid; a third replaces the older. */
public final class Slices {
  private final GaugeField field;
  private final DoubleBuffer[] buffers = new DoubleBuffer[2];
  private final int[] held = {-1, -1};
  private int newer;

  public Slices(GaugeField field) {
    this.field = field;
  }

  /** Slice {@code t} modulo the extent, for reading only. */
  public DoubleBuffer at(int t) {
    int wrapped = Math.floorMod(t, field.extents().t());
    if (field instanceof MemoryField memory) {
      return memory.slice(wrapped);
    }
    if (held[newer] != wrapped) {
      newer = 1 - newer;
    }
    if (held[newer] != wrapped) {
      if (buffers[newer] == null) {
        buffers[newer] = new MemoryField(field.colours(), field.extents().withT(1)).slice(0);
      }
      field.readSlice(wrapped, buffers[newer]);
      held[newer] = wrapped;
    }
    return buffers[newer];
  }
}
