package chainmail.io.store;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import chainmail.io.gaugefile.ByteSource;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A POSIX file system. Hadoop's own is of no use here: its rename overwrites and never syncs. */
record LocalStorage(Path root) implements Storage {
  @Override
  public String name(String path) {
    return root.resolve(path).toString();
  }

  @Override
  public boolean exists(String path) {
    return Files.exists(root.resolve(path));
  }

  @Override
  public boolean isFolder(String path) {
    return Files.isDirectory(root.resolve(path));
  }

  @Override
  public List<String> list(String folder) throws IOException {
    try (Stream<Path> entries = Files.list(root.resolve(folder))) {
      return entries.map(entry -> entry.getFileName().toString()).toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  @Override
  public ByteSource open(String file) throws IOException {
    Path path = root.resolve(file);
    if (!Files.isRegularFile(path)) { // Opening a pipe would block.
      throw new NoSuchFileException(path.toString(), null, "no such file");
    }
    return new Source(path.toString(), Files.size(path), new RandomAccessFile(path.toFile(), "r"));
  }

  @Override
  public void createFolders(String folder) throws IOException {
    createDurably(root.resolve(folder));
  }

  private static void createDurably(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      createDurably(folder.getParent());
      Files.createDirectories(folder);
      sync(folder.getParent());
    }
  }

  @Override
  public OutputStream create(String file) throws IOException {
    return new FileOutputStream(root.resolve(file).toFile()) {
      @Override
      public void close() throws IOException {
        try {
          if (getFD().valid()) {
            getFD().sync();
          }
        } finally {
          super.close();
        }
      }
    };
  }

  @Override
  public void move(String from, String to) throws IOException {
    if (isFolder(from)) {
      sync(root.resolve(from));
    }
    replace(from, to);
    sync(root.resolve(to).getParent());
  }

  @Override
  public void replace(String from, String to) throws IOException {
    Files.move(root.resolve(from), root.resolve(to), ATOMIC_MOVE);
  }

  @Override
  public void delete(String path) throws IOException {
    if (Files.isDirectory(root.resolve(path), LinkOption.NOFOLLOW_LINKS)) {
      for (String child : list(path)) {
        delete(path + "/" + child);
      }
    }
    Files.deleteIfExists(root.resolve(path));
  }

  private static void sync(Path folder) throws IOException {
    try (FileChannel channel = FileChannel.open(folder)) {
      channel.force(true);
    }
  }

  private record Source(String name, long size, RandomAccessFile file) implements ByteSource {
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
}
