package chainmail.driver.cli;

import chainmail.io.store.DamagedFileException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/**
 * The command line. A command is a {@link Subcommand} named in the list below. All are loaded at
 * every start, so their fields and signatures keep clear of Spark and Hadoop.
 */
@Command(
    name = "chainmail",
    description = "Generates and measures lattice gauge ensembles on Spark and GPUs.",
    mixinStandardHelpOptions = true,
    versionProvider = Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    subcommands = {
      RunCommand.class,
      MeasureCommand.class,
      PlanCommand.class,
      StatusCommand.class,
      SqlCommand.class,
      AnalyzeCommand.class,
      ReportCommand.class,
      ExportCommand.class,
      VerifyCommand.class,
      PruneCommand.class,
      FieldCommand.class,
      ImportCommand.class,
      ValidateCommand.class,
      BenchCommand.class,
      CommandLine.HelpCommand.class,
    })
public final class Chainmail {
  private static final String NEEDS_UTF8 =
      "text beyond ASCII needs a UTF-8 locale, such as LC_ALL=C.UTF-8";

  /** Unicode's replacement character. */
  private static final char UNDECODED = 0xFFFD;

  @Mixin final Options options = new Options();

  private final List<String> words;

  private Chainmail(List<String> words) {
    this.words = words;
  }

  /** Runs one command, with its result on {@code out}, and returns the exit status. */
  public static int execute(PrintWriter out, PrintWriter err, String... args) {
    Chainmail root = new Chainmail(List.of(args));
    Optional<String> garbled =
        Stream.concat(Stream.of(args), Stream.of(System.getProperty("user.dir")))
            .filter(Chainmail::isGarbled)
            .findFirst();
    if (garbled.isPresent()) {
      root.complain("cannot decode " + garbled.get() + "; " + NEEDS_UTF8, err);
      err.flush();
      return ExitStatus.BAD_INPUT;
    }
    int status =
        new CommandLine(root)
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOverwrittenOptionsAllowed(true)
            .setExecutionStrategy(Chainmail::checkAndRun)
            .setParameterExceptionHandler((fault, unused) -> root.explainUsage(fault, err))
            .setExecutionExceptionHandler((fault, command, parsed) -> root.explain(fault, err))
            .execute(args);
    if (out.checkError()) {
      err.println("chainmail: the result could not be written to standard output");
      status = status == ExitStatus.DONE ? ExitStatus.FAILED : status;
    }
    err.flush();
    return status;
  }

  private static int checkAndRun(CommandLine.ParseResult parsed) {
    for (CommandLine command : parsed.asCommandLineList()) {
      if (command.getCommand() instanceof Subcommand chosen && !command.isUsageHelpRequested()) {
        chosen.refuseIdleOptions();
      }
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  /** In an ASCII locale spark-submit turns each byte of any other letter into a question mark. */
  private static boolean isGarbled(String word) {
    return word.indexOf(UNDECODED) >= 0
        || (word.contains("??") && !"UTF-8".equals(System.getProperty("native.encoding")));
  }

  private int explainUsage(ParameterException fault, PrintWriter err) {
    CommandLine command = fault.getCommandLine();
    complain(fault.getMessage(), err);
    CommandLine.UnmatchedArgumentException.printSuggestions(fault, err);
    if (command.getParseResult() != null && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(err);
    } else {
      err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    }
    return ExitStatus.BAD_INPUT;
  }

  private int explain(Exception fault, PrintWriter err) {
    if (options.verbose) {
      StringWriter trace = new StringWriter();
      fault.printStackTrace(new PrintWriter(trace));
      err.print(options.redaction(words).text(trace.toString()));
    }
    complain(describe(fault), err);
    return ExitStatus.of(fault);
  }

  private void complain(String message, PrintWriter err) {
    err.println("chainmail: " + options.redaction(words).text(message));
  }

  /** The message of a file system's exception is often the bare path. */
  private static String describe(Throwable fault) {
    for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
      if (cause instanceof DamagedFileException) {
        return cause.getMessage(); // without Spark's wrapping
      }
    }
    if (fault instanceof UncheckedIOException) {
      return describe(fault.getCause());
    }
    if (fault instanceof InvalidPathException path) {
      return path.getInput() + ": not a path here; " + NEEDS_UTF8;
    }
    return fault.getMessage() == null || fault instanceof FileSystemException
        ? fault.toString()
        : fault.getMessage();
  }
}
