package chainmail.executor.dirac;

import chainmail.executor.lattice.Batch;
import chainmail.executor.lattice.Links;
import chainmail.executor.lattice.Rep;
import chainmail.executor.lattice.RepresentedLinks;
import chainmail.executor.staggered.StaggeredQuarks;
import chainmail.io.study.Fermion;
import chainmail.io.study.Representation;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/** Builds the Dirac operators of a batch, each once, and lets them share what they can. */
public final class Operators {
  private final Batch batch;
  private final Links links;
  private final Map<Representation, RepresentedLinks> represented =
      new EnumMap<>(Representation.class);
  private final Map<Representation, FieldStrength> fieldStrengths =
      new EnumMap<>(Representation.class);
  private final Map<Quark, WilsonOperator> wilson = new HashMap<>();
  private StaggeredQuarks staggered;

  public Operators(Batch batch, Links links) {
    this.batch = batch;
    this.links = links;
  }

  public QuarkOperator of(Quark quark) {
    return quark.in(batch.shape()).family() == Fermion.Family.STAGGERED
        ? staggered().of(quark)
        : wilson(quark);
  }

  public StaggeredQuarks staggered() {
    if (staggered == null) {
      staggered = new StaggeredQuarks(batch, links);
    }
    return staggered;
  }

  public WilsonOperator wilson(Quark quark) {
    return wilson.computeIfAbsent(quark, key -> new WilsonOperator(this, key));
  }

  Batch batch() {
    return batch;
  }

  Links links() {
    return links;
  }

  RepresentedLinks linksIn(Representation kind) {
    return represented.computeIfAbsent(
        kind, key -> new RepresentedLinks(batch, links, new Rep(batch.colours(), key)));
  }

  FieldStrength fieldStrengthIn(Representation kind) {
    return fieldStrengths.computeIfAbsent(
        kind, key -> new FieldStrength(batch, links, linksIn(key)));
  }
}
