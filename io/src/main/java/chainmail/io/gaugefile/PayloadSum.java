package chainmail.io.gaugefile;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.zip.CRC32;

/** A checksum over the stored bytes of a payload, fed whole sites in the file's order. */
interface PayloadSum {
  void add(ByteBuffer sites);

  /** Words of eight hexadecimal digits, separated by a space. */
  String value();

  /** NERSC: the sum of all 32-bit words. */
  final class NerscSum implements PayloadSum {
    private int sum;

    @Override
    public void add(ByteBuffer sites) {
      for (int i = 0; i < sites.limit(); i += Integer.BYTES) {
        sum += sites.getInt(i);
      }
    }

    @Override
    public String value() {
      return HexFormat.of().toHexDigits(sum);
    }
  }

  /** MILC: the XOR of word i rotated left by i mod 29, and the same with i mod 31. */
  final class MilcSum implements PayloadSum {
    private int sum29;
    private int sum31;
    private int turn29;
    private int turn31;

    @Override
    public void add(ByteBuffer sites) {
      for (int i = 0; i < sites.limit(); i += Integer.BYTES) {
        addWord(sites.getInt(i));
      }
    }

    private void addWord(int word) {
      sum29 ^= Integer.rotateLeft(word, turn29);
      sum31 ^= Integer.rotateLeft(word, turn31);
      turn29 = turn29 == 28 ? 0 : turn29 + 1;
      turn31 = turn31 == 30 ? 0 : turn31 + 1;
    }

    int sum29() {
      return sum29;
    }

    int sum31() {
      return sum31;
    }

    static String spell(int first, int second) {
      return HexFormat.of().toHexDigits(first) + " " + HexFormat.of().toHexDigits(second);
    }

    @Override
    public String value() {
      return spell(sum29, sum31);
    }
  }

  /** SciDAC: MILC's two sums, taken over the CRC-32 of each site. */
  final class Scidac implements PayloadSum {
    private final MilcSum sums = new MilcSum();
    private final CRC32 crc = new CRC32();
    private final int siteBytes;

    Scidac(int siteBytes) {
      this.siteBytes = siteBytes;
    }

    @Override
    public void add(ByteBuffer sites) {
      for (int i = 0; i < sites.limit(); i += siteBytes) {
        crc.reset();
        crc.update(sites.slice(i, siteBytes));
        sums.addWord((int) crc.getValue());
      }
    }

    @Override
    public String value() {
      return sums.value();
    }
  }
}
