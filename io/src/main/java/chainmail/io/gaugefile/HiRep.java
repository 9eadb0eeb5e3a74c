package chainmail.io.gaugefile;

import static java.nio.ByteOrder.BIG_ENDIAN;

import chainmail.io.field.FieldView;
import chainmail.io.field.GaugeField;
import chainmail.io.field.SliceIndex;
import chainmail.io.field.Slices;
import chainmail.io.study.Extents;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.OptionalDouble;

/**
 * HiRep's format, big-endian: N, T, X, Y, Z, a plaquette, then the links in our own order. An SU(2)
 * link is either a matrix or (q0, q1, q2, q3), with first row (q0 + i q3, -q2 + i q1).
 */
final class HiRep {
  private static final int HEADER_BYTES = 28;
  private static final int QUATERNION = 4;

  private HiRep() {}

  static boolean recognises(ByteBuffer start) {
    int colours = start.order(BIG_ENDIAN).getInt(0);
    return colours >= 2 && colours <= Input.MAX_COLOURS;
  }

  static Contents read(Input input) {
    ByteBuffer header = input.read(0, HEADER_BYTES, BIG_ENDIAN);
    int colours = header.getInt();
    Extents extents =
        new Extents(header.getInt(), header.getInt(), header.getInt(), header.getInt());
    long available = input.size() - HEADER_BYTES;
    boolean quaternions = colours == 2 && available <= 128.0 * extents.volume();
    int stored = quaternions ? QUATERNION : 2 * colours * colours;
    input.requireLinks(colours, extents, 4L * stored * Double.BYTES, available);
    SliceIndex index = new SliceIndex(colours, extents);
    GaugeField links =
        new FieldView(colours, extents, (t, into) -> readSlice(input, index, stored, t, into));
    return Contents.withoutChecksum(
        FieldFormat.HIREP, links, OptionalDouble.of(header.getDouble()));
  }

  /** The links that reading the written file would give: an SU(2) link keeps only its first row. */
  static GaugeField asWritten(GaugeField field) {
    if (field.colours() != 2) {
      return field;
    }
    return new FieldView(
        2,
        field.extents(),
        (t, into) -> {
          field.readSlice(t, into);
          for (int i = 0; i < field.sliceLength(); i += 8) {
            into.put(i + 4, -into.get(i + 2)).put(i + 5, into.get(i + 3));
            into.put(i + 6, into.get(i)).put(i + 7, -into.get(i + 1));
          }
        });
  }

  static void write(GaugeField field, double plaquette, OutputStream out) throws IOException {
    Extents extents = field.extents();
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES).putInt(field.colours());
    header.putInt(extents.t()).putInt(extents.x()).putInt(extents.y()).putInt(extents.z());
    out.write(header.putDouble(plaquette).array());

    int length = field.sliceLength() / extents.x();
    ByteBuffer plane =
        ByteBuffer.allocate(Double.BYTES * (field.colours() == 2 ? length / 2 : length));
    Slices slices = new Slices(field);
    for (int t = 0; t < extents.t(); t++) {
      for (int x = 0; x < extents.x(); x++) {
        DoubleBuffer links = slices.at(t).slice(x * length, length);
        DoubleBuffer numbers = plane.asDoubleBuffer();
        if (field.colours() == 2) {
          for (int i = 0; i < length; i += 8) {
            numbers.put(links.get(i)).put(links.get(i + 3));
            numbers.put(-links.get(i + 2)).put(links.get(i + 1));
          }
        } else {
          numbers.put(links);
        }
        out.write(plane.array());
      }
    }
  }

  private static void readSlice(
      Input input, SliceIndex index, int stored, int t, DoubleBuffer into) {
    Extents extents = index.extents();
    int planeBytes = extents.y() * extents.z() * 4 * stored * Double.BYTES;
    DoubleBuffer links = into.duplicate().position(0);
    for (int x = 0; x < extents.x(); x++) {
      long start = HEADER_BYTES + ((long) t * extents.x() + x) * planeBytes;
      DoubleBuffer numbers = input.read(start, planeBytes, BIG_ENDIAN).asDoubleBuffer();
      if (stored == QUATERNION) {
        double[] q = new double[QUATERNION];
        while (numbers.hasRemaining()) {
          numbers.get(q);
          links.put(q[0]).put(q[3]).put(-q[2]).put(q[1]);
          links.put(q[2]).put(q[1]).put(q[0]).put(-q[3]);
        }
      } else {
        links.put(numbers);
      }
    }
  }
}
