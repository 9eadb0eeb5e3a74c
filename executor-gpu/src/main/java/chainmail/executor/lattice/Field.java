package chainmail.executor.lattice;

import chainmail.io.study.Precision;
import java.util.stream.LongStream;

/**
 * Where a field lies on the device, for all chains. One that lives on one parity has even == odd.
 */
public record Field(Layout layout, long even, long odd) implements Argument {
  /** For a parameter that the kernel will not read. */
  public static final Field ABSENT = new Field(Layout.of(Precision.DOUBLE, 0, 1), 0, 0);

  /** This field on the even sites, and another on the odd ones. */
  public Field withOdd(Field other) {
    return new Field(layout, even, other.odd);
  }

  /** The room of the even sites, as a field on one parity, which may be either. */
  public Field evenHalf() {
    return new Field(layout, even, even);
  }

  public Field oddHalf() {
    return new Field(layout, odd, odd);
  }

  @Override
  public void appendTo(LongStream.Builder words) {
    words.add(even).add(odd);
  }
}
