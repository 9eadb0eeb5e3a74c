package chainmail.executor.gauge;

import chainmail.executor.lattice.Argument;
import chainmail.executor.lattice.Batch;
import chainmail.executor.lattice.Buffer;
import chainmail.executor.lattice.Code;
import chainmail.executor.lattice.Cost;
import chainmail.executor.lattice.Kernel;
import chainmail.executor.lattice.Links;
import chainmail.io.study.Theory;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/**
 * Pulls the Polyakov lines towards chosen phases, by the action -h Re(exp(-i phi) tr P) on each.
 * With h = 2 max(beta, 2N) / L, it holds its own against the gauge action, and its highest
 * frequency does not grow with L.
 */
public final class LineForce {
  private final Batch batch;
  private final Buffer fields;
  private final Kernel kick;

  public LineForce(Batch batch) {
    this.batch = batch;
    int n = batch.colours();
    double length = IntStream.range(0, 4).map(batch.geometry().lattice()::along).sum() / 4.0;
    fields = batch.buffer(64L * batch.size());
    kick =
        batch.kernel(
            Code.of("gauge/lines.cu", "lineKick<%s>", n),
            batch.geometry().sites().links(),
            new Cost(32.0 * n * n, length * Cost.matrixFlops(n)));
  }

  /** The square of the highest frequency, h L / 2. */
  public static double stiffness(Theory theory) {
    return Math.max(theory.gauge().beta(), 2.0 * theory.colours());
  }

  /** Takes a sector for each slot. Axes without a phase feel no force. */
  public void aimAt(List<Sector> sectors) {
    fields.write(
        bytes -> {
          for (int slot = 0; slot < batch.size(); slot++) {
            for (int axis = 0; axis < 4; axis++) {
              OptionalDouble phi = sectors.get(slot).phases().get(axis);
              double h =
                  phi.isPresent()
                      ? 2 * stiffness(batch.theory(slot)) / batch.geometry().lattice().along(axis)
                      : 0;
              bytes
                  .putDouble(h * StrictMath.cos(phi.orElse(0)))
                  .putDouble(h * StrictMath.sin(phi.orElse(0)));
            }
          }
        });
  }

  public void kick(Momenta momenta, Links links, double eps) {
    kick.launch(momenta, links, fields, Argument.real(eps));
  }
}
