package chainmail.executor.device;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Compiled kernels on disk, under a hash of source, options and compiler. The folder is
 * CHAINMAIL_CACHE, or else chainmail in the user's cache folder. Processes may share it.
 */
public final class KernelCache {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final ThreadPoolExecutor COMPILERS =
      new ThreadPoolExecutor(
          CORES,
          CORES,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          task -> {
            // NVRTC recurses deeply on the calling thread.
            Thread thread = new Thread(null, task, "chainmail-compiler", 64L << 20);
            thread.setDaemon(true);
            return thread;
          });
  private static final Map<Path, CompletableFuture<Path>> STARTED = new ConcurrentHashMap<>();

  /** Turns text into machine code. */
  public interface Compiler {
    /** Everything but the text that decides the result. */
    String identity();

    String suffix();

    void compile(String text, Path target) throws IOException;
  }

  /** What a file is to hold. */
  public interface Content {
    void writeTo(Path target) throws IOException;
  }

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(KernelCache::finishCompiling));
  }

  private KernelCache() {}

  /** A process that exits while NVRTC is at work crashes in it. What has not begun is dropped. */
  private static void finishCompiling() {
    COMPILERS.shutdown();
    COMPILERS.getQueue().clear();
    try {
      COMPILERS.awaitTermination(1, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  public static Path folder() {
    Map<String, String> environment = System.getenv();
    if (environment.containsKey("CHAINMAIL_CACHE")) {
      return Path.of(environment.get("CHAINMAIL_CACHE")).toAbsolutePath();
    }
    String usual = System.getProperty("user.home") + "/.cache";
    return Path.of(environment.getOrDefault("XDG_CACHE_HOME", usual), "chainmail");
  }

  /** The file that holds the compiled text, once it is there. */
  public static CompletableFuture<Path> compiled(Compiler compiler, String text) {
    String hash = HexFormat.of().formatHex(Hashes.sha256(compiler.identity() + '\0' + text), 0, 16);
    Path file = folder().resolve(hash + compiler.suffix());
    return STARTED.compute(
        file,
        (key, started) ->
            started != null && !started.isCompletedExceptionally()
                ? started
                : Files.exists(file)
                    ? CompletableFuture.completedFuture(file)
                    : CompletableFuture.supplyAsync(
                        () -> build(file, target -> compiler.compile(text, target)), COMPILERS));
  }

  /** Waits for a compilation, and throws what it threw. */
  public static Path await(CompletableFuture<Path> compilation) {
    try {
      return compilation.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** A file of the cache under a fixed name, which is written if it is not there. */
  public static Path stored(String name, Content content) {
    Path file = folder().resolve(name);
    return Files.exists(file) ? file : build(file, content);
  }

  private static Path build(Path file, Content content) {
    try {
      Path partial = Files.createTempFile(Files.createDirectories(folder()), "partial", ".tmp");
      try {
        content.writeTo(partial);
        try (FileChannel written = FileChannel.open(partial, StandardOpenOption.WRITE)) {
          written.force(true);
        }
        return Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  public static DeviceUnavailableException unwritable(IOException cause) {
    return new DeviceUnavailableException(
        "Cannot write kernels to "
            + folder()
            + " ("
            + cause
            + "): set CHAINMAIL_CACHE to a folder that you can write.",
        cause);
  }
}
