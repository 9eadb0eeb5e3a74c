package chainmail.io.config;

import chainmail.io.BadInputException;
import java.util.List;
import java.util.stream.Collectors;

/** A study that is refused. The message lists every fault, one a line. */
public final class BadStudyException extends BadInputException {
  private static final long serialVersionUID = 1L;

  private final List<Fault> faults;

  BadStudyException(List<Fault> faults) {
    super(faults.stream().map(Fault::toString).collect(Collectors.joining("\n")));
    this.faults = List.copyOf(faults);
  }

  public List<Fault> faults() {
    return faults;
  }
}
