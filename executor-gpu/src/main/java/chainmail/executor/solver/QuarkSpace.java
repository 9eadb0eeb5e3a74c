package chainmail.executor.solver;

import chainmail.executor.lattice.Argument;
import chainmail.executor.lattice.Batch;
import chainmail.executor.lattice.Buffer;
import chainmail.executor.lattice.Code;
import chainmail.executor.lattice.Cost;
import chainmail.executor.lattice.Domain;
import chainmail.executor.lattice.Field;
import chainmail.executor.lattice.Kernel;
import chainmail.executor.lattice.Layout;
import chainmail.executor.lattice.Reduction;
import chainmail.executor.lattice.ScalarKernel;
import chainmail.io.study.Precision;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Quark fields on some sites, and their linear algebra in double precision, for the running chains.
 */
public final class QuarkSpace {
  private final Batch batch;
  private final int components;
  private final Domain domain;
  private final Buffer factors;
  private final Kernel combine;
  private final Reduction dot;
  private final Kernel noise;

  /** A space with this many complex numbers at each site. */
  public QuarkSpace(Batch batch, int components, Domain domain) {
    this.batch = batch;
    this.components = components;
    this.domain = domain;
    double bytes = 16.0 * components;
    factors = batch.buffer(16L * batch.size());
    combine = batch.kernel(code("combine"), domain, Cost.ofMoving(3 * bytes));
    dot = batch.reduction(code("realDot"), domain, 1, Cost.ofMoving(2 * bytes));
    noise = batch.kernel(code("gaussianNoise"), domain, new Cost(bytes, 200.0 * components));
  }

  private Code code(String function) {
    return Code.of("solver/vectors.cu", "%s<%s>", function, components);
  }

  public Batch batch() {
    return batch;
  }

  public int components() {
    return components;
  }

  public Domain domain() {
    return domain;
  }

  public Layout layout(Precision precision) {
    return Layout.of(precision, 2 * components, 1);
  }

  public Field newField() {
    return newField(Precision.DOUBLE);
  }

  public Field newField(Precision precision) {
    return batch.field(layout(precision), domain);
  }

  List<Field> newFields(Precision precision, int count) {
    return batch.fields(layout(precision), domain, count);
  }

  /** out = a u + b v. The fields may be the same. */
  public void combine(Field out, double a, Field u, double b, Field v) {
    combine(out, slot -> a, u, slot -> b, v);
  }

  /** The same with factors for each chain. */
  public void combine(Field out, IntToDoubleFunction a, Field u, IntToDoubleFunction b, Field v) {
    factors.write(
        bytes ->
            IntStream.range(0, batch.size())
                .forEach(
                    slot ->
                        bytes.putDouble(a.applyAsDouble(slot)).putDouble(b.applyAsDouble(slot))));
    combine.launch(out, u, v, factors);
  }

  /** Re u† v */
  public double[] dot(Field u, Field v) {
    return dot.total(u, v);
  }

  /** Draws eta with density exp(-eta† eta). */
  public void drawNoise(Field eta, Argument randomStream) {
    noise.launch(eta, randomStream);
  }

  /** Hands |u|^2 to a kernel over {@code Totals<1>}, which runs for all chains. */
  void passNorm(Field u, ScalarKernel consumer, Argument... arguments) {
    dot.launch(batch.roster().mask(), u, u);
    dot.finish(consumer, batch.all(), arguments);
  }
}
