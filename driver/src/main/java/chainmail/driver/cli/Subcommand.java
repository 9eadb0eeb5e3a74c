package chainmail.driver.cli;

import chainmail.driver.output.Rows;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What all commands share. {@link #call} returns an {@link ExitStatus}. */
abstract class Subcommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  /** Whether it uses --out. An option that would be ignored is refused. */
  boolean takesOut() {
    return false;
  }

  /** Whether it uses --set. */
  boolean takesSettings() {
    return false;
  }

  final void refuseIdleOptions() {
    if (options().out.isPresent() && !takesOut()) {
      throw new ParameterException(spec.commandLine(), "--out has no meaning for " + spec.name());
    }
    if (!options().settings.isEmpty() && !takesSettings()) {
      throw new ParameterException(spec.commandLine(), "--set has no meaning for " + spec.name());
    }
  }

  final Options options() {
    return ((Chainmail) spec.root().userObject()).options;
  }

  /** Prints the command's result on standard output, in the format that the user chose. */
  final void print(Rows rows) {
    PrintWriter out = spec.commandLine().getOut();
    options().format.print(rows, out);
    out.flush();
  }

  /** Standard error, for progress and everything else that is not the result. */
  final PrintWriter log() {
    return spec.commandLine().getErr();
  }
}
