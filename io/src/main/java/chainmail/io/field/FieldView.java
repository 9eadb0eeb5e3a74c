package chainmail.io.field;

import chainmail.io.study.Extents;
import java.nio.DoubleBuffer;

/** A field whose slices are produced on demand, from a file or from another field. */
public record FieldView(int colours, Extents extents, Source source) implements GaugeField {
  public interface Source {
    void readSlice(int t, DoubleBuffer into);
  }

  @Override
  public void readSlice(int t, DoubleBuffer into) {
    source.readSlice(t, into);
  }
}
