package chainmail.io.store;

import chainmail.io.BadInputException;
import chainmail.io.gaugefile.ByteSource;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** HDFS through {@link FileContext}, whose rename refuses a target that exists. */
record HdfsStorage(FileContext files, String root) implements Storage {
  /** Each context holds a client that cannot be closed, so there is one per name node. */
  private static final Map<URI, FileContext> CONTEXTS = new ConcurrentHashMap<>();

  static Storage of(Location location) {
    URI nameNode = new Path(location.address()).toUri().resolve("/");
    FileContext files =
        CONTEXTS.computeIfAbsent(nameNode, u -> connect(u, settings(location.hadoopSettings())));
    return new HdfsStorage(files, location.address());
  }

  /** Puts the default name node into an address without one; executors may not know it. */
  static String qualified(String address, Map<String, String> hadoopSettings) {
    if (address.matches("(?s)hdfs://[^/].*")) {
      return address;
    }
    URI nameNode = FileSystem.getDefaultUri(settings(hadoopSettings));
    if (!"hdfs".equals(nameNode.getScheme()) || nameNode.getAuthority() == null) {
      throw new BadInputException(
          address
              + ": names no name node, and fs.defaultFS is not HDFS; set HADOOP_CONF_DIR, or write hdfs://HOST:PORT/");
    }
    return "hdfs://" + nameNode.getAuthority() + address.replaceFirst("hdfs:/+", "/");
  }

  private static Configuration settings(Map<String, String> given) {
    Configuration settings = new Configuration();
    // Closing a small file waits for the name node, by default in steps of 400 ms.
    settings.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 5);
    settings.setInt("dfs.client.block.write.locateFollowingBlock.retries", 14);
    given.forEach(settings::set);
    return settings;
  }

  private static FileContext connect(URI nameNode, Configuration settings) {
    return Io.get(() -> FileContext.getFileContext(nameNode, settings));
  }

  private Path at(String path) {
    return new Path(root + "/" + path);
  }

  @Override
  public String name(String path) {
    return at(path).toString();
  }

  @Override
  public boolean exists(String path) throws IOException {
    return files.util().exists(at(path));
  }

  @Override
  public boolean isFolder(String path) throws IOException {
    return exists(path) && files.getFileStatus(at(path)).isDirectory();
  }

  @Override
  public List<String> list(String folder) throws IOException {
    try {
      return Arrays.stream(files.util().listStatus(at(folder)))
          .map(entry -> entry.getPath().getName())
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  @Override
  public ByteSource open(String file) throws IOException {
    return new Source(name(file), files.getFileStatus(at(file)).getLen(), files.open(at(file)));
  }

  @Override
  public void createFolders(String folder) throws IOException {
    files.mkdir(at(folder), FsPermission.getDirDefault(), true);
  }

  @Override
  public OutputStream create(String file) throws IOException {
    return files.create(at(file), EnumSet.of(CreateFlag.CREATE, CreateFlag.SYNC_BLOCK));
  }

  @Override
  public void move(String from, String to) throws IOException {
    files.rename(at(from), at(to));
  }

  @Override
  public void replace(String from, String to) throws IOException {
    files.rename(at(from), at(to), Options.Rename.OVERWRITE);
  }

  @Override
  public void delete(String path) throws IOException {
    files.delete(at(path), true);
  }

  private record Source(String name, long size, FSDataInputStream in) implements ByteSource {
    @Override
    public void readFully(long position, byte[] into) throws IOException {
      in.readFully(position, into);
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
