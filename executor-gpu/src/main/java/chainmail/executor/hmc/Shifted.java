package chainmail.executor.hmc;

import chainmail.executor.lattice.Argument;
import chainmail.executor.lattice.Field;
import chainmail.executor.solver.QuarkSpace;
import chainmail.executor.solver.Sense;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;

/**
 * S = phi† (z + mu^2)^-1 phi with z = M†M, or for a ratio S = phi† (z + mu2^2) (z + mu^2)^-1 phi.
 * Two plain flavours have mu = 0. Here mu^2 and mu2^2 include the operator's own shift.
 */
final class Shifted implements Pseudofermion {
  private final SeaQuark quark;
  private final QuarkSpace space;
  private final double shift;
  private final OptionalDouble heavyShift;
  private final double[] ownShifts;
  private final boolean needsPartner;
  private final Optional<BiConsumer<Field, Field>> timesIGamma5;
  private final Field phi;

  Shifted(SeaQuark quark, double shift, OptionalDouble heavyShift) {
    this.quark = quark;
    this.shift = shift;
    this.heavyShift = heavyShift;
    space = quark.space();
    ownShifts = quark.operator().shifts();
    needsPartner = shift != 0 || heavyShift.isPresent() || !quark.operator().isUnshifted();
    timesIGamma5 = needsPartner ? quark.operator().timesIGamma5() : Optional.empty();
    phi = space.newField();
  }

  @Override
  public Field phi() {
    return phi;
  }

  @Override
  public QuarkSpace space() {
    return space;
  }

  /**
   * With Q = g5 M Hermitian, the partner i g5 eta makes phi = (Q + i mu) g5 eta, so that S starts
   * at eta†eta. Otherwise the partner is independent noise: the covariance is the same, but S needs
   * a solve.
   */
  @Override
  public double[] refresh(Argument firstStream, Argument secondStream) {
    Field eta = quark.noise();
    Field partner = quark.x();
    space.drawNoise(eta, firstStream);
    if (!needsPartner) {
      quark.apply(Sense.ADJOINT, phi, eta);
      return space.dot(eta, eta);
    }
    timesIGamma5.ifPresentOrElse(
        map -> map.accept(partner, eta), () -> space.drawNoise(partner, secondStream));
    if (heavyShift.isEmpty()) {
      quark.apply(Sense.ADJOINT, phi, eta);
      space.combine(phi, slot -> 1, phi, slot -> mu(slot, shift), partner);
    } else {
      drawRatio(eta, partner, heavyShift.getAsDouble());
    }
    return timesIGamma5.isPresent() ? space.dot(eta, eta) : action();
  }

  /**
   * phi = (z + mu2^2)^-1 w, where w = (z + mu mu2) eta + (mu - mu2) M† partner has covariance (z +
   * mu^2)(z + mu2^2).
   */
  private void drawRatio(Field eta, Field partner, double heavy) {
    Field sum = quark.y();
    Field w = partner;
    quark.apply(Sense.PLAIN, sum, eta);
    space.combine(sum, slot -> 1, sum, slot -> mu(slot, shift) - mu(slot, heavy), partner);
    quark.apply(Sense.ADJOINT, w, sum);
    space.combine(w, slot -> 1, w, slot -> mu(slot, shift) * mu(slot, heavy), eta);
    quark.forAction().solve(Sense.PLAIN, heavy, phi, w);
  }

  private double mu(int slot, double extraShift) {
    return Math.sqrt(ownShifts[slot] + extraShift);
  }

  /** A ratio is 1 + (mu2^2 - mu^2) / (z + mu^2). */
  private double residue() {
    return heavyShift.isPresent() ? heavyShift.getAsDouble() - shift : 1;
  }

  @Override
  public double[] action() {
    Field x = quark.x();
    quark.forAction().solve(Sense.PLAIN, shift, x, phi);
    space.combine(x, heavyShift.isPresent() ? 1 : 0, phi, residue(), x);
    return space.dot(phi, x);
  }

  @Override
  public void addForce(double eps) {
    quark.forForce().solve(Sense.PLAIN, shift, quark.x(), phi);
    quark.addPoleForce(eps * residue(), quark.x());
  }
}
