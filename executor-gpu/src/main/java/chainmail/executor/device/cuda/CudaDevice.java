package chainmail.executor.device.cuda;

import static chainmail.executor.device.cuda.Driver.check;

import chainmail.executor.device.Device;
import chainmail.executor.device.DeviceUnavailableException;
import chainmail.executor.device.KernelCache;
import chainmail.executor.device.KernelSource;
import chainmail.executor.device.Launch;
import chainmail.executor.device.OutOfDeviceMemoryException;
import chainmail.executor.device.Profile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.CUstreamCaptureMode;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;

/** One stream on one GPU, through CUDA's driver API. Several may share a GPU. */
public final class CudaDevice implements Device {
  private final CUdevice device = new CUdevice();
  private final CUcontext context = new CUcontext();
  private final Handles.Stream stream = new Handles.Stream();
  private final Nvrtc compiler;
  private final Profile profile = new Profile(EventMark::new);
  private final Map<KernelSource, Program> programs = new HashMap<>();
  private final List<CUmodule> modules = new ArrayList<>();
  private final List<CUevent> events = new ArrayList<>();
  private final Deque<CUevent> idleEvents = new ArrayDeque<>();
  private final Map<Long, CUdeviceptr> allocations = new HashMap<>();
  private final boolean canOverlap;
  private boolean loadingOnly;
  private boolean capturing;

  /** Opens the GPU of this index among those that the process can see. */
  public CudaDevice(int index) {
    Driver.load();
    int result = JCudaDriver.cuDeviceGet(device, index);
    if (result != CUresult.CUDA_SUCCESS) {
      throw Driver.unusable(result);
    }
    int capability =
        10 * attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
            + attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    compiler = new Nvrtc(capability);
    canOverlap = OverlappedLaunch.isSupported(capability);
    check(JCudaDriver.cuDevicePrimaryCtxRetain(context, device));
    bind();
    check(JCudaDriver.cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING));
  }

  /** Whether there is a driver that sees a GPU. */
  public static boolean isPresent() {
    try {
      Driver.load();
      return true;
    } catch (DeviceUnavailableException e) {
      return false;
    }
  }

  private int attribute(int which) {
    int[] value = new int[1];
    check(JCudaDriver.cuDeviceGetAttribute(value, which, device));
    return value[0];
  }

  /** A context belongs to threads, and Spark hands a device from one task's thread to the next. */
  private void bind() {
    check(JCudaDriver.cuCtxSetCurrent(context));
  }

  @Override
  public String name() {
    byte[] name = new byte[256];
    check(JCudaDriver.cuDeviceGetName(name, name.length, device));
    return new String(name, StandardCharsets.US_ASCII).split("\0", 2)[0];
  }

  @Override
  public boolean isGpu() {
    return true;
  }

  @Override
  public long freeBytes() {
    bind();
    long[] free = new long[1];
    check(JCudaDriver.cuMemGetInfo(free, new long[1]));
    return free[0];
  }

  @Override
  public Profile profile() {
    return profile;
  }

  private static CUdeviceptr at(long address) {
    return new CUdeviceptr().withByteOffset(address);
  }

  @Override
  public long allocate(long bytes) {
    bind();
    Handles.Address address = new Handles.Address();
    int result = JCudaDriver.cuMemAlloc(address, bytes);
    if (result == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
      throw new OutOfDeviceMemoryException(bytes, freeBytes());
    }
    check(result);
    check(JCudaDriver.cuMemsetD8Async(address, (byte) 0, bytes, stream));
    allocations.put(address.value(), address);
    return address.value();
  }

  @Override
  public void free(long address) {
    synchronize();
    check(JCudaDriver.cuMemFree(allocations.remove(address)));
  }

  @Override
  public void upload(long address, ByteBuffer from) {
    bind();
    // The driver stages memory that is not pinned before it returns.
    check(JCudaDriver.cuMemcpyHtoDAsync(at(address), Pointer.to(from), from.capacity(), stream));
  }

  @Override
  public void download(long address, ByteBuffer to) {
    bind();
    check(JCudaDriver.cuMemcpyDtoHAsync(Pointer.to(to), at(address), to.capacity(), stream));
    synchronize();
  }

  @Override
  public void copy(long to, long from, long bytes) {
    bind();
    check(JCudaDriver.cuMemcpyDtoDAsync(at(to), at(from), bytes, stream));
  }

  @Override
  public Program compile(KernelSource source) {
    return programs.computeIfAbsent(source, CudaProgram::new);
  }

  private final class CudaProgram implements Program {
    private final int threads;
    private final CompletableFuture<Path> compilation;
    private Handles.Function function;

    CudaProgram(KernelSource source) {
      threads = source.threads();
      compilation = KernelCache.compiled(compiler, source.cudaText());
    }

    @Override
    public void launch(Launch launch) {
      bind();
      if (function == null) {
        profile.run(Profile.Work.COMPILING, "compile", this::load);
      }
      if (loadingOnly) {
        return;
      }
      if (capturing && canOverlap) {
        OverlappedLaunch.launch(function, launch, threads, stream);
        return;
      }
      Pointer parameters = Pointer.to(Pointer.to(launch.words()));
      int blocks = launch.blocksPerChain();
      check(
          JCudaDriver.cuLaunchKernel(
              function, blocks, launch.chains(), 1, threads, 1, 1, 0, stream, parameters, null));
    }

    private void load() {
      CUmodule module = new CUmodule();
      check(JCudaDriver.cuModuleLoad(module, KernelCache.await(compilation).toString()));
      modules.add(module);
      Handles.Function loaded = new Handles.Function();
      check(JCudaDriver.cuModuleGetFunction(loaded, module, "run"));
      function = loaded;
    }
  }

  /** Goes through the launches twice: a module must not be loaded while a stream is captured. */
  @Override
  public Graph record(Runnable launches) {
    loadingOnly = true;
    try {
      launches.run();
    } finally {
      loadingOnly = false;
    }
    bind();
    CUgraph graph = new CUgraph();
    check(
        JCudaDriver.cuStreamBeginCapture(
            stream, CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED));
    capturing = true;
    try {
      launches.run();
    } finally {
      capturing = false;
      check(JCudaDriver.cuStreamEndCapture(stream, graph));
    }
    CUgraphExec executable = new CUgraphExec();
    check(JCudaDriver.cuGraphInstantiate(executable, graph, 0L));
    check(JCudaDriver.cuGraphDestroy(graph));
    return new Graph() {
      @Override
      public void replay() {
        bind();
        check(JCudaDriver.cuGraphLaunch(executable, stream));
      }

      @Override
      public void close() {
        bind();
        check(JCudaDriver.cuGraphExecDestroy(executable));
      }
    };
  }

  private final class EventMark implements Profile.Mark {
    private final CUevent event;

    EventMark() {
      bind();
      if (idleEvents.isEmpty()) {
        CUevent created = new CUevent();
        check(JCudaDriver.cuEventCreate(created, 0));
        events.add(created);
        idleEvents.push(created);
      }
      event = idleEvents.pop();
      check(JCudaDriver.cuEventRecord(event, stream));
    }

    @Override
    public double secondsUntil(Profile.Mark later) {
      bind();
      CUevent end = ((EventMark) later).event;
      float[] milliseconds = new float[1];
      check(JCudaDriver.cuEventSynchronize(end));
      check(JCudaDriver.cuEventElapsedTime(milliseconds, event, end));
      idleEvents.push(event);
      return milliseconds[0] * 1e-3;
    }
  }

  @Override
  public void synchronize() {
    bind();
    check(JCudaDriver.cuStreamSynchronize(stream));
  }

  @Override
  public void close() {
    synchronize();
    events.forEach(event -> check(JCudaDriver.cuEventDestroy(event)));
    modules.forEach(module -> check(JCudaDriver.cuModuleUnload(module)));
    check(JCudaDriver.cuStreamDestroy(stream));
    check(JCudaDriver.cuDevicePrimaryCtxRelease(device));
  }
}
