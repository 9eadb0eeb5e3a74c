package chainmail.driver.spark;

import chainmail.io.store.Io;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;

/** Closes a Spark application to other users, who could otherwise run code as its owner. */
final class Access {
  private static final String AUTHENTICATE = "spark.authenticate";
  private static final String SECRET = "spark.authenticate.secret";
  private static final String SECRETS = ".config/chainmail/secrets";
  private static final String STANDALONE = "spark://";

  /** Where Spark's own processes look for the secret first. Only their owner can read it there. */
  private static final String SECRET_VARIABLE = "_SPARK_AUTH_SECRET";

  private Access() {}

  static void restrict(SparkConf conf) {
    String master = conf.get("spark.master");
    conf.setIfMissing("spark.ui.enabled", "false");
    if (master.startsWith("local")) {
      conf.setIfMissing("spark.driver.host", "127.0.0.1")
          .setIfMissing("spark.driver.bindAddress", "127.0.0.1");
    }
    if (master.startsWith("local-cluster")) {
      // Its master and workers always serve pages, but no request fits into one byte.
      conf.setIfMissing("spark.ui.requestHeaderSize", "1")
          .setIfMissing(SECRET, UUID.randomUUID().toString());
    }
    if (master.startsWith(STANDALONE)) {
      // Whether a standalone cluster asks for a secret was decided when it started.
      Optional.ofNullable(System.getenv(SECRET_VARIABLE))
          .or(() -> secretOf(master))
          .ifPresent(secret -> conf.set(AUTHENTICATE, "true").set(SECRET, secret));
    } else {
      conf.setIfMissing(AUTHENTICATE, "true"); // Spark then makes a secret for this application.
    }
  }

  /** Starts Spark, which says of a master that refuses it only that it has stopped. */
  static <T> T connect(SparkConf conf, Function<SparkConf, T> start) {
    try {
      return start.apply(conf);
    } catch (RuntimeException e) {
      String master = conf.get("spark.master");
      if (!master.startsWith(STANDALONE)) {
        throw e;
      }
      throw new IllegalStateException(
          "Spark did not start (%s). Does %s run? If submit/standalone started it, its secret must be in ~/%s."
              .formatted(e.toString().lines().findFirst().orElseThrow(), master, SECRETS),
          e);
    }
  }

  /** The secret that {@code submit/standalone} made for a master, under its address and port. */
  private static Optional<String> secretOf(String master) {
    Map<String, String> environment = System.getenv();
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    int port = master.lastIndexOf(':');
    if (port < STANDALONE.length()) {
      return Optional.empty();
    }
    String name = address(master.substring(STANDALONE.length(), port)) + master.substring(port);
    Path file = Path.of(home, SECRETS, name);
    return Files.exists(file)
        ? Optional.of(Io.get(() -> Files.readString(file)).strip())
        : Optional.empty();
  }

  private static String address(String host) {
    try {
      return Stream.of(InetAddress.getAllByName(host))
          .filter(Inet4Address.class::isInstance)
          .map(InetAddress::getHostAddress)
          .findFirst()
          .orElse(host);
    } catch (UnknownHostException e) {
      return host;
    }
  }
}
