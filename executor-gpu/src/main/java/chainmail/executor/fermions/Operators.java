package chainmail.executor.fermions;

import chainmail.executor.lattice.Batch;
import chainmail.executor.lattice.Links;
import chainmail.executor.quark.Quark;
import chainmail.executor.quark.QuarkOperator;
import chainmail.executor.staggered.StaggeredQuarks;
import chainmail.executor.wilson.WilsonOperator;
import chainmail.executor.wilson.WilsonQuarks;

/** Builds the Dirac operators of a batch, each once, and lets them share what they can. */
public final class Operators {
  private final Batch batch;
  private final Links links;
  private final WilsonQuarks wilson;
  private StaggeredQuarks staggered;

  public Operators(Batch batch, Links links) {
    this.batch = batch;
    this.links = links;
    wilson = new WilsonQuarks(batch, links);
  }

  public QuarkOperator of(Quark quark) {
    return switch (quark.in(batch.representative()).family()) {
      case WILSON -> wilson(quark);
      case STAGGERED -> staggered().of(quark);
    };
  }

  public WilsonOperator wilson(Quark quark) {
    return wilson.of(quark);
  }

  public StaggeredQuarks staggered() {
    if (staggered == null) {
      staggered = new StaggeredQuarks(batch, links);
    }
    return staggered;
  }
}
