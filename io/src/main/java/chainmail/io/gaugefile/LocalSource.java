package chainmail.io.gaugefile;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file of the local file system. */
record LocalSource(String name, long size, RandomAccessFile file) implements ByteSource {
  static LocalSource open(Path path) {
    if (!Files.isRegularFile(path)) {
      throw new FieldFileException(
          path.toString(), Files.exists(path) ? "not a regular file" : "no such file");
    }
    try {
      return new LocalSource(
          path.toString(), Files.size(path), new RandomAccessFile(path.toFile(), "r"));
    } catch (IOException e) {
      throw new FieldFileException(path.toString(), e);
    }
  }

  @Override
  public synchronized void readFully(long position, byte[] into) throws IOException {
    file.seek(position);
    file.readFully(into);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
