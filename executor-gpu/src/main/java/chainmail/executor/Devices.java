package chainmail.executor;

import chainmail.executor.device.Device;
import chainmail.executor.device.cuda.CudaDevice;
import chainmail.executor.device.host.HostDevice;

/** Opens devices. */
public final class Devices {
  /** Which kind of device. {@code AUTO} takes the host only if there is no NVIDIA card. */
  public enum Choice {
    AUTO,
    CUDA,
    HOST
  }

  private Devices() {}

  /**
   * Opens a device, which the caller closes.
   *
   * @param gpu the GPU's index among those that this process can see
   * @throws DeviceUnavailableException if something must be installed or repaired first
   */
  public static Device open(Choice choice, int gpu) {
    boolean onGpu = choice == Choice.CUDA || (choice == Choice.AUTO && CudaDevice.isPresent());
    return onGpu ? new CudaDevice(gpu) : new HostDevice(Runtime.getRuntime().availableProcessors());
  }

  /** Opens the GPU that a scheduler calls so: by its index, or by the UUID of a MIG instance. */
  public static Device openGpu(String address) {
    return address.matches("\\d+")
        ? new CudaDevice(Integer.parseInt(address))
        : CudaDevice.named(address);
  }
}
