package chainmail.io.study;

import chainmail.io.config.Numbers;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.MathContext;

/**
 * Degenerate flavours of one action, representation and mass.
 *
 * @param flavours Dirac fermions in the sea; 0 for a valence quark
 * @param mass the bare mass m; for Wilson-type actions kappa = 1 / (8 + 2m)
 * @param mu the quark chemical potential
 * @param diquarkSource j, which adds j^2 / 4 to D†D
 */
public record Fermion(
    Action action,
    Representation representation,
    int flavours,
    double mass,
    double csw,
    double mu,
    double diquarkSource,
    double naikEpsilon)
    implements Serializable {

  /** The lattice Dirac operator. */
  public enum Action {
    WILSON,
    CLOVER,
    EXP_CLOVER,
    STAGGERED,
    ASQTAD,
    HISQ;

    public boolean hasCloverTerm() {
      return this == CLOVER || this == EXP_CLOVER;
    }

    public boolean isStaggered() {
      return this == STAGGERED || this == ASQTAD || this == HISQ;
    }
  }

  /** 1 / (8 + 2m). If the mass came from a kappa of up to 12 digits, exactly that kappa. */
  public double kappa() {
    double kappa = 1 / (8 + 2 * mass);
    double typed = Numbers.toDouble(new BigDecimal(kappa).round(new MathContext(12)));
    return massOf(typed) == mass ? typed : kappa;
  }

  /** 1 / (2 kappa) - 4 in decimal arithmetic, so that kappa = 0.15625 is the mass -0.8. */
  static double massOf(double kappa) {
    BigDecimal diagonal =
        new BigDecimal("0.5").divide(Numbers.decimal(kappa), MathContext.DECIMAL128);
    return Numbers.toDouble(diagonal.subtract(BigDecimal.valueOf(4)));
  }

  public Fermion withMass(double newMass) {
    return new Fermion(
        action, representation, flavours, newMass, csw, mu, diquarkSource, naikEpsilon);
  }
}
