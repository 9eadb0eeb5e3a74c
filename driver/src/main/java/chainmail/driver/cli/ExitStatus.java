package chainmail.driver.cli;

import chainmail.executor.device.DeviceUnavailableException;
import chainmail.io.BadInputException;
import java.nio.file.InvalidPathException;

/** What a command tells the shell. */
public final class ExitStatus {
  public static final int DONE = 0;

  /** A failure while running, a failed chain or a failed case. */
  static final int FAILED = 1;

  /** Found before any work starts. */
  static final int BAD_INPUT = 2;

  /** Stopped at a commit with healthy work left; takes precedence over {@link #FAILED}. */
  public static final int STOPPED = 3;

  private ExitStatus() {}

  static int of(boolean stopped, long failures) {
    if (stopped) {
      return STOPPED;
    }
    return failures > 0 ? FAILED : DONE;
  }

  static int of(Exception fault) {
    return fault instanceof BadInputException
            || fault instanceof InvalidPathException
            || fault instanceof DeviceUnavailableException
        ? BAD_INPUT
        : FAILED;
  }
}
