package chainmail.io.store;

import chainmail.io.gaugefile.ByteSource;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * The few file operations that commits are built from. Paths are relative to one folder, and the
 * empty path is that folder itself.
 */
public interface Storage {
  /** What messages call a path. */
  String name(String path);

  boolean exists(String path) throws IOException;

  boolean isFolder(String path) throws IOException;

  /** The names in a folder, in any order; none if it does not exist. */
  List<String> list(String folder) throws IOException;

  ByteSource open(String file) throws IOException;

  void createFolders(String folder) throws IOException;

  /** Never creates the file's folder. The bytes are on disk once the stream is closed. */
  OutputStream create(String file) throws IOException;

  /**
   * Renames atomically and durably. Of several callers with one source, or with one target that is
   * a folder with content, exactly one succeeds.
   */
  void move(String from, String to) throws IOException;

  /** Renames a file atomically over another. */
  void replace(String from, String to) throws IOException;

  /** Deletes a file, or a folder with all that it holds, if it exists. */
  void delete(String path) throws IOException;

  default byte[] read(String file) throws IOException {
    try (ByteSource source = open(file)) {
      byte[] bytes = new byte[Math.toIntExact(source.size())];
      source.readFully(0, bytes);
      return bytes;
    }
  }
}
