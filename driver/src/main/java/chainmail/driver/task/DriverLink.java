package chainmail.driver.task;

import chainmail.io.store.Group;

/** What a task knows of the driver. No call waits for it. */
public interface DriverLink {
  /** Whether the task should commit what it has, and end. */
  boolean wantsEnd();

  /** Throws if Spark has cancelled the task, which then commits nothing more. */
  void checkCancelled();

  /** The trajectories that a group has done in all. */
  void progress(Group group, long trajectories);

  /** A line for the user. */
  void notice(String text);

  String host();
}
