package chainmail.driver.plan;

import chainmail.executor.Chain;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.ensemble.Execution;
import chainmail.io.store.Location;
import java.io.Serializable;

/**
 * What all tasks of a run share.
 *
 * @param study the value of the column {@code study}
 * @param deadline the time of day at which the time limit ends, in milliseconds
 */
public record RunSpec(
    Location location, String study, long seed, int run, Execution execution, long deadline)
    implements Serializable {

  public Chain chain(Ensemble ensemble, int number) {
    return new Chain(seed, ensemble.id(), number, ensemble.theory());
  }

  public boolean outOfTime() {
    return System.currentTimeMillis() >= deadline;
  }
}
