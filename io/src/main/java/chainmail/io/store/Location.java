package chainmail.io.store;

import chainmail.io.BadInputException;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A folder or file, named so that every machine finds the same one.
 *
 * @param address an absolute path, or an {@code hdfs:} URI with its name node
 * @param hadoopSettings beyond those of the machine's Hadoop configuration
 */
public record Location(String address, Map<String, String> hadoopSettings) implements Serializable {
  private static final Pattern SCHEME = Pattern.compile("(?i)([a-z][a-z0-9+.-]*):/|(file):");

  public Location {
    hadoopSettings = Map.copyOf(hadoopSettings);
  }

  public static Location of(Path path) {
    return new Location(path.toAbsolutePath().toString(), Map.of());
  }

  /** A path, a {@code file:} URI or an {@code hdfs:} URI, as a user types it. */
  public static Location of(String typed, Map<String, String> hadoopSettings) {
    Matcher scheme = SCHEME.matcher(typed);
    String prefix = scheme.lookingAt() ? scheme.group().toLowerCase(Locale.ROOT) : "";
    if (prefix.equals("hdfs:/")) {
      String address = prefix + typed.substring(prefix.length());
      return new Location(HdfsStorage.qualified(address, hadoopSettings), hadoopSettings);
    }
    if (!prefix.isEmpty() && !prefix.startsWith("file:")) {
      throw new BadInputException(
          typed
              + ": only paths, file: and hdfs: are supported. Commits need an atomic rename of a"
              + " folder, which an object store does not have.");
    }
    Path path = Path.of(prefix.isEmpty() ? typed : pathOfFileUri(typed));
    return new Location(path.toAbsolutePath().toString(), hadoopSettings);
  }

  private static String pathOfFileUri(String typed) {
    String path = typed.replaceFirst("(?i)^file:(//(localhost)?(?=/))?", "");
    if (path.startsWith("//")) {
      throw new BadInputException(typed + ": a file: URI names no host; write file:///folder");
    }
    try {
      return new URI(path.replace(" ", "%20").replace("#", "%23").replace("?", "%3F")).getPath();
    } catch (URISyntaxException e) {
      throw new BadInputException(typed + ": not a URI (" + e.getReason() + "); give a path", e);
    }
  }

  /** Another place, reached with the same settings. */
  public Location other(String typed) {
    return of(typed, hadoopSettings);
  }

  public Storage open() {
    return address.startsWith("hdfs:") ? HdfsStorage.of(this) : new LocalStorage(Path.of(address));
  }

  /** The name under which Hadoop and Spark find it, whatever their default file system. */
  public String hadoopName() {
    return address.startsWith("hdfs:") ? address : "file:" + address;
  }

  @Override
  public String toString() {
    return address;
  }
}
