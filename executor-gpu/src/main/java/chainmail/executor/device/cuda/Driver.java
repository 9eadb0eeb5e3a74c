package chainmail.executor.device.cuda;

import chainmail.executor.device.DeviceLostException;
import chainmail.executor.device.DeviceUnavailableException;
import chainmail.executor.device.OutOfDeviceMemoryException;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.util.Optional;
import java.util.Set;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUresult;

/** Starts CUDA's driver, asks it about the cards, and turns its error codes into exceptions. */
record Driver(LibCuda library, DriverApi api) {
  /** From this code on, errors come from a running kernel and ruin the context. */
  private static final int FIRST_STICKY_ERROR = CUresult.CUDA_ERROR_ILLEGAL_ADDRESS;

  private static final int AFTER_STICKY_ERRORS = CUresult.CUDA_ERROR_NOT_PERMITTED;

  /** Newer than JCuda. */
  private static final int CUDA_ERROR_CONTAINED = 226;

  private static final Set<Integer> OTHER_STICKY_ERRORS =
      Set.of(
          CUresult.CUDA_ERROR_ECC_UNCORRECTABLE,
          CUDA_ERROR_CONTAINED,
          CUresult.CUDA_ERROR_MPS_CLIENT_TERMINATED,
          CUresult.CUDA_ERROR_EXTERNAL_DEVICE,
          CUresult.CUDA_ERROR_UNKNOWN);

  private static Driver started;
  private static String confinedTo;

  /** On x86-64 calls go through JCuda. It has no library for other processors, such as Grace. */
  static synchronized Driver load() {
    if (started == null) {
      LibCuda library =
          findLibrary()
              .orElseThrow(
                  () ->
                      new DeviceUnavailableException(
                          "No NVIDIA driver was found (libcuda.so.1): install one for CUDA 12 or 13, or use --device host.",
                          null));
      requireUsable(library.cuInit(0));
      started = new Driver(library, Platform.isIntel() ? JCudaApi.load() : library);
    }
    return started;
  }

  private static Optional<LibCuda> findLibrary() {
    Native
        .getDefaultStringEncoding(); // A failure of JNA itself must not pass for a missing driver.
    try {
      return Optional.of(LibCuda.load());
    } catch (UnsatisfiedLinkError e) {
      return Optional.empty();
    }
  }

  static synchronized boolean hasCard() {
    return Cards.ofThisProcess().areMeantForUse(() -> findLibrary().map(cuda -> cuda.cuInit(0)));
  }

  /**
   * A process can use only one MIG instance, which the driver takes from the environment when it
   * starts.
   */
  static synchronized void confineTo(String uuid) {
    if (started == null) {
      NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
          .getFunction("setenv")
          .invokeInt(new Object[] {Cards.VISIBLE, uuid, 1});
      confinedTo = uuid;
    } else if (!uuid.equals(confinedTo)) {
      throw new DeviceUnavailableException(
          "An executor can use only one MIG instance: set spark.executor.resource.gpu.amount to 1.",
          null);
    }
  }

  /** The newest CUDA that it runs, such as 12040. */
  int version() {
    int[] version = new int[1];
    check(library.cuDriverGetVersion(version));
    return version[0];
  }

  int device(int ordinal) {
    int[] device = new int[1];
    requireUsable(library.cuDeviceGet(device, ordinal));
    return device[0];
  }

  String name(int device) {
    byte[] name = new byte[256];
    check(library.cuDeviceGetName(name, name.length, device));
    return Native.toString(name);
  }

  /** Such as 90 for an H100. */
  int capability(int device) {
    return 10 * attribute(device, CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        + attribute(device, CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  }

  private int attribute(int device, int which) {
    int[] value = new int[1];
    check(library.cuDeviceGetAttribute(value, which, device));
    return value[0];
  }

  private static void requireUsable(int result) {
    if (result != CUresult.CUDA_SUCCESS) {
      throw new DeviceUnavailableException(
          "NVIDIA's driver gives no usable GPU (%s): check nvidia-smi and %s, or use --device host."
              .formatted(nameOf(result), Cards.VISIBLE),
          null);
    }
  }

  private static String nameOf(int result) {
    String name = CUresult.stringFor(result);
    return name.startsWith("CUDA_") ? name : "CUDA's error " + result;
  }

  static void check(int result) {
    if (result == CUresult.CUDA_SUCCESS) {
      return;
    }
    if (result == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
      // A kernel's first launch reserves its stack, which is gigabytes in a large representation.
      throw new OutOfDeviceMemoryException("The GPU has too little memory left to run a kernel.");
    }
    String message = "The GPU failed with " + nameOf(result) + ".";
    boolean sticky =
        (result >= FIRST_STICKY_ERROR
                && result < AFTER_STICKY_ERRORS
                && result != CUresult.CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES)
            || OTHER_STICKY_ERRORS.contains(result);
    throw sticky ? new DeviceLostException(message) : new IllegalStateException(message);
  }
}
