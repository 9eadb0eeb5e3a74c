package chainmail.executor.device.cuda;

import chainmail.executor.device.DeviceLostException;
import chainmail.executor.device.DeviceUnavailableException;
import chainmail.executor.device.OutOfDeviceMemoryException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** Loads CUDA's driver, and turns its error codes into exceptions. */
final class Driver {
  /** From this code on, errors come from a running kernel and ruin the context. */
  private static final int FIRST_STICKY_ERROR = CUresult.CUDA_ERROR_ILLEGAL_ADDRESS;

  private static final int AFTER_STICKY_ERRORS = CUresult.CUDA_ERROR_NOT_PERMITTED;

  private Driver() {}

  /** JCuda unpacks its library to a fixed name, in place, so processes must take turns. */
  static synchronized void load() {
    Path lock =
        Path.of(
            System.getProperty("java.io.tmpdir"),
            "chainmail-" + System.getProperty("user.name") + ".lock");
    int result;
    try (FileChannel channel =
        FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      channel.lock(); // until the channel closes
      result = JCudaDriver.cuInit(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (LinkageError e) {
      throw new DeviceUnavailableException(
          "No NVIDIA driver was found: install one for CUDA 12 or 13, or use --device host.", e);
    }
    if (result != CUresult.CUDA_SUCCESS) {
      throw unusable(result);
    }
  }

  static DeviceUnavailableException unusable(int result) {
    return new DeviceUnavailableException(
        "CUDA found no usable GPU ("
            + CUresult.stringFor(result)
            + "): check nvidia-smi and CUDA_VISIBLE_DEVICES, or use --device host.",
        null);
  }

  static void check(int result) {
    if (result == CUresult.CUDA_SUCCESS) {
      return;
    }
    if (result == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
      // A kernel's first launch reserves its stack, which is gigabytes in a large representation.
      throw new OutOfDeviceMemoryException("The GPU has too little memory left to run a kernel.");
    }
    String message = "The GPU failed with " + CUresult.stringFor(result) + ".";
    boolean sticky =
        (result >= FIRST_STICKY_ERROR
                && result < AFTER_STICKY_ERRORS
                && result != CUresult.CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES)
            || result == CUresult.CUDA_ERROR_ECC_UNCORRECTABLE
            || result == CUresult.CUDA_ERROR_UNKNOWN;
    throw sticky ? new DeviceLostException(message) : new IllegalStateException(message);
  }
}
