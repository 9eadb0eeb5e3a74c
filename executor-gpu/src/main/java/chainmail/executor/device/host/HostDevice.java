package chainmail.executor.device.host;

import chainmail.executor.device.Device;
import chainmail.executor.device.KernelCache;
import chainmail.executor.device.KernelSource;
import chainmail.executor.device.Launch;
import chainmail.executor.device.OutOfDeviceMemoryException;
import chainmail.executor.device.Profile;
import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Runs the kernels on the host's cores, as shared libraries made by the system's C++ compiler. */
public final class HostDevice implements Device {
  /** Less work than this is done sooner than another thread wakes up. */
  private static final double FLOPS_PER_SHARE = 3e5;

  private static final int COPY_CHUNK = 1 << 30;

  /** JNA unloads a library that nothing refers to. */
  private static final Map<Path, NativeLibrary> LIBRARIES = new ConcurrentHashMap<>();

  private static final Map<String, HostCompiler> COMPILERS = new ConcurrentHashMap<>();

  private final HostCompiler compiler;
  private final int threads;
  private final ExecutorService workers;
  private final Profile profile = Profile.onWallClock();
  private final Map<KernelSource, Program> programs = new HashMap<>();
  private final Map<Long, Long> allocations = new HashMap<>();
  private long allocated;
  private Consumer<Runnable> sink = Runnable::run;

  public HostDevice(int threads) {
    this.compiler =
        COMPILERS.computeIfAbsent(System.getenv().getOrDefault("CXX", "c++"), HostCompiler::new);
    this.threads = threads;
    this.workers =
        Executors.newFixedThreadPool(
            threads,
            task -> {
              // Kernels keep matrices on the stack, and those of large representations are large.
              Thread thread = new Thread(null, task, "chainmail-host", 64L << 20);
              thread.setDaemon(true);
              return thread;
            });
  }

  @Override
  public String name() {
    return "host";
  }

  @Override
  public boolean isGpu() {
    return false;
  }

  /** Half of the machine's memory is left to the JVM, to Spark and to copies of fields. */
  @Override
  public long freeBytes() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() / 2
        - allocated;
  }

  @Override
  public Profile profile() {
    return profile;
  }

  @Override
  public long allocate(long bytes) {
    long address = bytes > freeBytes() ? 0 : Native.malloc(bytes);
    if (address == 0) {
      throw new OutOfDeviceMemoryException(bytes, freeBytes());
    }
    new Pointer(address).clear(bytes);
    allocations.put(address, bytes);
    allocated += bytes;
    return address;
  }

  @Override
  public void free(long address) {
    allocated -= allocations.remove(address);
    Native.free(address);
  }

  @Override
  public void upload(long address, ByteBuffer from) {
    view(address, from.capacity()).put(0, from, 0, from.capacity());
  }

  @Override
  public void download(long address, ByteBuffer to) {
    to.put(0, view(address, to.capacity()), 0, to.capacity());
  }

  @Override
  public void copy(long to, long from, long bytes) {
    for (long done = 0; done < bytes; done += COPY_CHUNK) {
      upload(to + done, view(from + done, Math.min(COPY_CHUNK, bytes - done)));
    }
  }

  private static ByteBuffer view(long address, long bytes) {
    return new Pointer(address).getByteBuffer(0, bytes);
  }

  @Override
  public Program compile(KernelSource source) {
    return programs.computeIfAbsent(source, HostProgram::new);
  }

  private final class HostProgram implements Program {
    private final String name;
    private final CompletableFuture<Path> compilation;
    private Function entryPoint;
    private long words;

    HostProgram(KernelSource source) {
      name = source.function();
      compilation = KernelCache.compiled(compiler, source.hostText());
    }

    @Override
    public void launch(Launch launch) {
      if (entryPoint == null) {
        profile.run(Profile.Work.COMPILING, "compile", this::load);
      }
      if (launch.words().length != words) {
        throw new IllegalArgumentException(
            name + " takes " + words + " words, not " + launch.words().length);
      }
      sink.accept(() -> execute(entryPoint, launch));
    }

    private void load() {
      NativeLibrary library =
          LIBRARIES.computeIfAbsent(
              KernelCache.await(compilation), file -> NativeLibrary.getInstance(file.toString()));
      words = library.getFunction("callWords").invokeLong(new Object[0]);
      entryPoint = library.getFunction("run");
    }
  }

  private void execute(Function entryPoint, Launch launch) {
    int chains = chainsIn(launch);
    long blocks = launch.blocksPerChain();
    double worthwhile = chains * launch.flopsPerChain() / FLOPS_PER_SHARE;
    long shares = (long) Math.min((double) Math.min(threads, blocks * chains), worthwhile);
    if (shares > 0) {
      CompletableFuture.allOf(
              LongStream.range(0, shares)
                  .mapToObj(share -> new Object[] {launch.words().clone(), blocks, share, shares})
                  .map(
                      arguments ->
                          CompletableFuture.runAsync(
                              () -> entryPoint.invokeVoid(arguments), workers))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } else if (chains > 0) {
      entryPoint.invokeVoid(new Object[] {launch.words(), blocks, 0L, 1L});
    }
  }

  private static int chainsIn(Launch launch) {
    if (launch.mask() == 0) {
      return launch.chains();
    }
    int chains = 0;
    for (int flag :
        new Pointer(launch.mask()).getIntArray(4L * launch.firstChain(), launch.chains())) {
      chains += flag == launch.wanted() ? 1 : 0;
    }
    return chains;
  }

  @Override
  public Graph record(Runnable launches) {
    List<Runnable> recorded = new ArrayList<>();
    sink = recorded::add;
    try {
      launches.run();
    } finally {
      sink = Runnable::run;
    }
    return new Graph() {
      @Override
      public void replay() {
        recorded.forEach(Runnable::run);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void synchronize() {}

  @Override
  public void close() {
    workers.shutdown();
  }
}
