package chainmail.io.gaugefile;

import java.io.Closeable;
import java.io.IOException;

/** The bytes of one file, readable at any position. */
public interface ByteSource extends Closeable {
  /** What messages call the file. */
  String name();

  long size();

  /** Fills {@code into} from {@code position} on, like Hadoop's positional {@code readFully}. */
  void readFully(long position, byte[] into) throws IOException;
}
