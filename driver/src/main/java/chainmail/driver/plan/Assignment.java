package chainmail.driver.plan;

import chainmail.io.ensemble.Ensemble;
import chainmail.io.store.ChainState;
import chainmail.io.store.Group;
import chainmail.io.store.Segment;
import chainmail.io.study.Update;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What a run asks of one group. Chains are given by their index in the group.
 *
 * @param warmUp the steps of the first trajectories, where they differ from the update's
 * @param retryBefore chains that failed in a run with a lower number are taken up again
 */
public record Assignment(Group group, Ensemble ensemble, List<Integer> warmUp, int retryBefore)
    implements Serializable {

  public Update updateAt(long trajectory) {
    Update update = ensemble.update();
    return trajectory > warmUp.size() ? update : update.withSteps(warmUp.get((int) trajectory - 1));
  }

  public List<ChainState> states(Optional<Segment> head) {
    return head.map(Segment::chains).orElse(Collections.nCopies(group.chains(), ChainState.NEW));
  }

  /** False for a chain beyond a count that has been lowered. */
  public boolean wants(int index) {
    return group.firstChain() + index < ensemble.chains();
  }

  public boolean hasWork(int index, ChainState state) {
    return wants(index)
        && (state.failed()
            ? state.failure().run() < retryBefore
            : state.trajectory() < ensemble.lastTrajectory());
  }

  /** Even without trajectories to do, a new group has its start to commit. */
  public boolean hasWork(Optional<Segment> head) {
    List<ChainState> states = states(head);
    return (head.isEmpty() && wants(0))
        || IntStream.range(0, group.chains()).anyMatch(i -> hasWork(i, states.get(i)));
  }

  /** The trajectories that count towards the study's progress. */
  public long done(List<ChainState> states) {
    return IntStream.range(0, group.chains())
        .filter(this::wants)
        .mapToLong(i -> Math.min(states.get(i).trajectory(), ensemble.lastTrajectory()))
        .sum();
  }

  /** The trajectories that healthy chains have before them. */
  public long remaining(List<ChainState> states) {
    return IntStream.range(0, group.chains())
        .filter(i -> hasWork(i, states.get(i)))
        .mapToLong(i -> Math.max(0, ensemble.lastTrajectory() - states.get(i).trajectory()))
        .sum();
  }
}
