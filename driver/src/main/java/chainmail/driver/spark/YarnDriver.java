package chainmail.driver.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import chainmail.io.store.Io;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.function.ToIntBiFunction;
import org.apache.commons.io.output.TeeWriter;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;

/**
 * A driver in YARN's cluster mode. Its output stays in a container, and YARN takes any exit for a
 * failure. So it leaves status and output in a file on the cluster, which the launcher then
 * fetches.
 */
public final class YarnDriver {
  /** The file's name. The launcher chooses it. */
  private static final String OUTCOME = "spark.chainmail.outcome";

  private YarnDriver() {}

  /** What the command would have given the shell. */
  record Ending(int status, String out, String err) {}

  /**
   * Runs a command that prints on two writers and returns its status. A failure ends in an
   * exception, whose message YARN shows as the application's diagnostics.
   */
  public static void run(
      ToIntBiFunction<PrintWriter, PrintWriter> command, Writer out, Writer err, int stopped) {
    StringWriter result = new StringWriter();
    StringWriter log = new StringWriter();
    int status =
        command.applyAsInt(
            new PrintWriter(new TeeWriter(out, result)),
            new PrintWriter(new TeeWriter(err, log), true));
    if (System.getProperty(OUTCOME) != null) {
      Io.run(() -> leave(new Ending(status, result.toString(), log.toString())));
    }
    if (status != 0 && status != stopped) {
      String all = log.toString();
      String last = all.substring(Math.max(0, all.lastIndexOf("chainmail: ")));
      throw new IllegalStateException("status " + status + ": " + last.strip());
    }
  }

  private static void leave(Ending outcome) throws IOException {
    Configuration hadoop = hadoop();
    Path file = file(hadoop);
    try (OutputStream stream =
        FileSystem.create(file.getFileSystem(hadoop), file, new FsPermission("600"))) {
      stream.write(new ObjectMapper().writeValueAsBytes(outcome));
    }
  }

  /** Prints and deletes the outcome, and exits with its status. */
  public static void main(String[] unused) throws IOException {
    Configuration hadoop = hadoop();
    Path file = file(hadoop);
    FileSystem files = file.getFileSystem(hadoop);
    Ending outcome = new Ending(1, "", "chainmail: the driver left no result; see 'yarn logs'.\n");
    if (files.exists(file)) {
      try (InputStream stream = files.open(file)) {
        outcome = new ObjectMapper().readValue(stream, Ending.class);
      }
      files.delete(file, false);
    }
    System.err.write(outcome.err().getBytes(UTF_8));
    System.out.write(outcome.out().getBytes(UTF_8));
    System.out.flush();
    System.exit(outcome.status());
  }

  private static Configuration hadoop() {
    return SparkHadoopUtil.get().newConfiguration(new SparkConf());
  }

  /** Beside Spark's own files of the application, where the user is known to be able to write. */
  private static Path file(Configuration hadoop) throws IOException {
    String staging = System.getProperty("spark.yarn.stagingDir");
    Path home = FileSystem.get(hadoop).getHomeDirectory();
    Path own = staging == null ? home : new Path(staging, home.getName());
    return new Path(own, ".sparkStaging/" + System.getProperty(OUTCOME));
  }
}
