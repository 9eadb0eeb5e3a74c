package chainmail.executor.lattice;

import chainmail.executor.device.Device;
import chainmail.executor.device.Launch;
import chainmail.io.study.Extents;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Launches the kernels of a batch, or records them as graphs, and keeps count of their cost. */
public final class Launcher {
  private final Device device;
  private final Geometry geometry;
  private final List<Device.Graph> graphs = new ArrayList<>();
  private boolean recording;
  private Cost recorded = Cost.NONE;
  private boolean backwards;

  /** Launches to replay. Their cost is that of one chain, and for the caller to count. */
  public record Recording(Device.Graph graph, Cost cost) {}

  /** How the threads of a launch are cut into blocks, and where their sums go. */
  record Grid(Domain domain, int bands, int blocks, int blocksPerChain, long partials) {}

  Launcher(Device device, Geometry geometry) {
    this.device = device;
    this.geometry = geometry;
  }

  public Recording record(Runnable launches) {
    recording = true;
    try {
      Device.Graph graph =
          device.record(
              () -> {
                recorded = Cost.NONE;
                launches.run();
              });
      graphs.add(graph);
      return new Recording(graph, recorded);
    } finally {
      recording = false;
    }
  }

  /** The words are those of {@code Launch} in launch.cuh. */
  void launch(
      Device.Program program,
      Grid grid,
      Mask mask,
      Cost perChain,
      int chains,
      Argument... arguments) {
    Domain domain = grid.domain();
    Extents extents = geometry.stored();
    long halves = geometry.halvesPerSlice();
    LongStream.Builder words = LongStream.builder();
    words.add(mask.flags()).add(mask.wanted()).add(grid.partials());
    words
        .add(extents.t())
        .add(extents.x())
        .add(extents.y())
        .add(extents.z())
        .add(geometry.boundaryCode());
    words.add(mask.first()).add(mask.chains());
    words.add(domain.firstParity()).add(domain.parities()).add(domain.cells());
    words.add(domain.firstSlice() * halves).add(domain.slices() / domain.bands() * halves);
    backwards ^= perChain.bytes() > 0;
    words.add(grid.bands()).add(grid.blocks()).add(backwards ? 1 : 0);
    Argument.struct(arguments).appendTo(words);
    program.launch(new Launch(words.build().toArray(), grid.blocksPerChain(), perChain.flops()));
    if (recording) {
      recorded = recorded.plus(perChain);
    } else {
      count(perChain.times(chains));
    }
  }

  /** Adds to the current phase of the profile. */
  public void count(Cost cost) {
    device.profile().count(cost.bytes(), cost.flops());
  }

  void closeGraphs() {
    graphs.forEach(Device.Graph::close);
    graphs.clear();
  }
}
