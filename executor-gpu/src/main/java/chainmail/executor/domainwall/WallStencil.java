package chainmail.executor.domainwall;

import chainmail.executor.lattice.Argument;
import chainmail.executor.lattice.Batch;
import chainmail.executor.lattice.Buffer;
import chainmail.executor.lattice.Code;
import chainmail.executor.lattice.Cost;
import chainmail.executor.lattice.Cpp;
import chainmail.executor.lattice.Domain;
import chainmail.executor.lattice.Field;
import chainmail.executor.lattice.Kernel;
import chainmail.executor.lattice.Mask;
import chainmail.executor.lattice.Precision;
import chainmail.executor.lattice.Rep;
import chainmail.executor.solver.QuarkSpace;
import chainmail.executor.solver.Sense;
import chainmail.executor.solver.Stencil;
import chainmail.executor.wilson.WilsonCouplings;
import chainmail.io.study.Fermion;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Mhat in one precision (wall.cuh). With B1 = B / b, which is 1 for Shamir's action, and K = -b B
 * A5^-1,
 *
 * <pre>
 * Mhat  = A5   +      Hop  K   Hop  B1
 * Mhat† = A5^T + B1^T Hop† K^T Hop†
 * </pre>
 *
 * A matrix to the left of a hop is applied in that hop's kernel, so only the first B1 is a pass
 * over memory.
 */
public final class WallStencil implements Stencil {
  private static final int MOST_THREADS = 192;

  private final WallOperator operator;
  private final Precision precision;
  private final Domain even;
  private final String hop;
  private final Argument links;
  private final WilsonCouplings couplings;
  private final Cost hopCost;
  private final int threads;
  private final Kernel hopAndMix;
  private final Kernel mix;
  private final Field odd;
  private final Field spread;
  private final Buffer b1;
  private final Map<Sense, Buffer> k = new EnumMap<>(Sense.class);
  private final Map<Sense, Term> terms = new EnumMap<>(Sense.class);

  /** The tables of site + after Hop, or of the same with Hop†. */
  record Term(Sense sense, Buffer site, Buffer after) {}

  WallStencil(WallOperator operator, Precision precision) {
    this.operator = operator;
    this.precision = precision;
    QuarkSpace space = operator.space();
    Batch batch = space.batch();
    Rep rep = operator.rep();
    int ls = operator.ls();
    int d = rep.dimension();
    even = space.domain();
    WallLinks.Stored stored = operator.links(precision);
    hop = Cpp.format("WallHop<%s, %s, %s>", precision, stored.type(), ls);
    links = Argument.input(stored.field());
    couplings = operator.couplings(precision);
    int spinor = space.layout(precision).bytesPerSite();
    hopCost = new Cost(stored.bytesOfAHop() / ls + spinor, 128.0 * d * d + 56 * d);
    threads = ls * sitesInABlock(batch.geometry().lattice().volume() / 2, ls);
    hopAndMix =
        batch.kernel(
            within(Code.of("domainwall/wall.cu", "hopAndMix<%s>", hop)),
            even.odd(),
            hopCost.plus(new Cost(spinor, 0)));
    mix =
        batch.kernel(
            inWholeSites(
                Code.of("domainwall/fifth.cu", "mixSlices<%s, %s, %s>", precision, d, ls)
                    .inLanes(precision)
                    .inSlice()),
            even,
            Cost.ofMoving(2 * spinor));
    odd = space.newField(precision);
    spread = operator.isMoebius() ? space.newField(precision) : Field.ABSENT;
    b1 = operator.table(precision, Sense.PLAIN, WallStencil::b1);
    for (Sense sense : Sense.values()) {
      k.put(
          sense,
          operator.table(
              precision,
              sense,
              walls -> WallMatrix.b(walls).over(WallMatrix.a5(walls)).times(-walls.b())));
      terms.put(
          sense,
          term(
              sense,
              WallMatrix::a5,
              walls -> sense == Sense.PLAIN ? WallMatrix.scalar(1) : b1(walls)));
    }
  }

  private static WallMatrix b1(Fermion.Walls walls) {
    return new WallMatrix(1, walls.c() / walls.b(), 0);
  }

  /**
   * The threads of a site wait for each other (stack.cuh), so blocks must be full of whole sites.
   */
  private static int sitesInABlock(long sites, int ls) {
    return (int) Math.min(Long.lowestOneBit(sites), Integer.highestOneBit(MOST_THREADS / ls));
  }

  /** As many as fit a multiprocessor's registers with next to no spills. */
  private int residentThreads() {
    boolean exact = precision == Precision.DOUBLE;
    return switch (operator.rep().dimension()) {
      case 2 -> exact ? 384 : 768;
      case 3 -> exact ? 256 : 512;
      default -> 1;
    };
  }

  @Override
  public Code within(Code kernel) {
    return kernel
        .including("domainwall/wall.cuh")
        .withBlocks(threads, Math.max(1, residentThreads() / Math.max(threads, 64)))
        .inLanes(precision)
        .reaching(1);
  }

  /** For any other kernel whose slices exchange values. */
  Code inWholeSites(Code kernel) {
    return kernel.withBlocks(threads, 1);
  }

  /** Only double precision serves {@link #term other terms} than those of Mhat. */
  @Override
  public String type() {
    return Cpp.format(
        "WallStencil<%s, %s>", hop, operator.isMoebius() || precision == Precision.DOUBLE);
  }

  @Override
  public Cost cost() {
    return hopCost.plus(new Cost(odd.layout().bytesPerSite(), 8.0 * operator.space().components()));
  }

  @Override
  public Domain domain(Sense sense) {
    return even;
  }

  @Override
  public Argument on(Field in, Sense sense, Mask mask) {
    return struct(terms.get(sense), in, extend(in, sense, mask, odd).oddHalf());
  }

  /**
   * Returns B1 in, or in for the adjoint, on the even sites. On the odd ones it has K Hop of that,
   * in the room of the last field.
   */
  Field extend(Field in, Sense sense, Mask mask, Field room) {
    Field psi = (sense == Sense.PLAIN ? timesB1(in, mask) : in).withOdd(room);
    hop(psi, sense, mask);
    return psi;
  }

  /** psi_o = K Hop psi_e, or the same with K^T Hop†. */
  public void hop(Field psi, Sense sense, Mask mask) {
    hopAndMix.launch(
        mask,
        Argument.struct(links, couplings.of(sense), k.get(sense)),
        Argument.inSlice(psi),
        Argument.input(psi));
  }

  /** Of {@link #hop} in one chain, without the operations of K. */
  public Cost hopCost() {
    return hopAndMix.costPerChain();
  }

  /** Of the even half of a field, as a field on one parity. It is good until the next call. */
  Field timesB1(Field in, Mask mask) {
    if (!operator.isMoebius()) {
      return in.evenHalf();
    }
    mix(b1, spread, in, mask);
    return spread;
  }

  /** out = matrix in, on the even halves of the fields. */
  void mix(Buffer matrix, Field out, Field in, Mask mask) {
    mix.launch(mask, matrix, out, in);
  }

  /** It allocates. */
  Term term(
      Sense sense,
      Function<Fermion.Walls, WallMatrix> site,
      Function<Fermion.Walls, WallMatrix> after) {
    return new Term(
        sense, operator.table(precision, sense, site), operator.table(precision, sense, after));
  }

  /** The struct whose values are site in + after Hop other. */
  Argument struct(Term term, Field in, Field other) {
    return Argument.struct(links, couplings.of(term.sense()), term.after(), term.site(), in, other);
  }

  WilsonCouplings couplings() {
    return couplings;
  }
}
