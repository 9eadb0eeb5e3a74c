package chainmail.executor.lattice;

import chainmail.executor.device.Device;

/**
 * A kernel over {@code Totals}: it works on the scalars of each chain, without leaving the device.
 */
public final class ScalarKernel {
  private final Batch batch;
  private final Device.Program program;

  ScalarKernel(Batch batch, Code code) {
    this.batch = batch;
    this.program = batch.device().compile(code.sourceFor("Lattice{}", false));
  }

  /** Launches a kernel that takes no sums. */
  public void launch(Mask mask, Argument... arguments) {
    launch(mask, 1, 0, 0, arguments);
  }

  void launch(Mask mask, int bands, int blocks, long partials, Argument... arguments) {
    Launcher.Grid grid =
        new Launcher.Grid(batch.geometry().sites(), bands, blocks, bands, partials);
    batch.launcher().launch(program, grid, mask, Cost.NONE, 0, arguments);
  }
}
