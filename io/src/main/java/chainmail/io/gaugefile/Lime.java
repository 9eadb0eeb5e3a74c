package chainmail.io.gaugefile;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** LIME's chain of typed records, the container of ILDG and SciDAC files. */
final class Lime {
  static final int MAGIC = 0x456789ab;
  static final int BEGINS_MESSAGE = 0x8000;
  static final int ENDS_MESSAGE = 0x4000;

  private static final int HEADER_BYTES = 144;
  private static final int MAX_RECORDS = 10_000;

  /** A record's type, and where its data lie in the file. */
  record Header(String type, long offset, long length) {}

  private Lime() {}

  static List<Header> records(Input input) {
    List<Header> records = new ArrayList<>();
    for (long position = 0; position < input.size(); ) {
      ByteBuffer header = input.read(position, HEADER_BYTES, ByteOrder.BIG_ENDIAN);
      if (header.getInt(0) != MAGIC) {
        throw input.fault("damaged, or of the wrong length: no LIME record at byte " + position);
      }
      String type =
          StandardCharsets.US_ASCII.decode(header.position(16)).toString().split("\0", 2)[0].trim();
      long length = header.getLong(8);
      position += HEADER_BYTES;
      if (length < 0 || length > input.size() - position) {
        String left = "only " + (input.size() - position) + " follow";
        throw input.fault(
            "truncated: the record " + type + " has a length of " + length + " bytes; " + left);
      }
      if (records.size() == MAX_RECORDS) {
        throw input.fault("not a gauge field: it has over " + MAX_RECORDS + " LIME records");
      }
      records.add(new Header(type, position, length));
      position += length + padding(length);
    }
    return records;
  }

  static void writeHeader(OutputStream out, String type, int flags, long length)
      throws IOException {
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
    header.putInt(MAGIC).putShort((short) 1).putShort((short) flags).putLong(length);
    out.write(header.put(type.getBytes(StandardCharsets.US_ASCII)).array());
  }

  static void writeText(OutputStream out, String type, int flags, String text) throws IOException {
    byte[] data = text.getBytes(StandardCharsets.UTF_8);
    writeHeader(out, type, flags, data.length);
    out.write(data);
    out.write(new byte[padding(data.length)]);
  }

  private static int padding(long length) {
    return (int) (-length & 7);
  }
}
