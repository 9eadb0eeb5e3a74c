package chainmail.executor.device;

/** An allocation, or a kernel's stack, did not fit. A smaller batch may. */
public final class OutOfDeviceMemoryException extends RuntimeException {
  public OutOfDeviceMemoryException(long needed, long free) {
    this("The device has " + free + " bytes free, and " + needed + " are needed.");
  }

  public OutOfDeviceMemoryException(String message) {
    super(message);
  }
}
