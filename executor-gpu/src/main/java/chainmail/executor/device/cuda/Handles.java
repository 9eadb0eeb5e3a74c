package chainmail.executor.device.cuda;

import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUstream;

/** JCuda hides the driver's addresses, which kernels and calls through JNA take as plain words. */
final class Handles {
  private Handles() {}

  static final class Address extends CUdeviceptr {
    long value() {
      return getNativePointer();
    }
  }

  static final class Stream extends CUstream {
    long value() {
      return getNativePointer();
    }
  }

  static final class Function extends CUfunction {
    long value() {
      return getNativePointer();
    }
  }
}
