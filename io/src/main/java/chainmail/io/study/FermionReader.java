package chainmail.io.study;

import chainmail.io.config.Limits;
import chainmail.io.config.Section;
import chainmail.io.study.Fermion.Action;

/** Reads one entry of {@code theory.fermions}. */
final class FermionReader {
  private final Section keys;
  private final int colours;
  private final TimeBoundary time;

  FermionReader(Section keys, int colours, TimeBoundary time) {
    this.keys = keys;
    this.colours = colours;
    this.time = time;
  }

  Fermion read() {
    Action action = keys.choice("action", Action.WILSON);
    Fermion fermion =
        new Fermion(
            action,
            keys.choice("representation", Representation.FUNDAMENTAL),
            keys.count("flavours", 0, Limits.FLAVOURS),
            mass(action),
            keys.number("csw", 0),
            keys.number("mu", 0),
            keys.number("diquark_source", 0),
            keys.number("naik_epsilon", 0));
    if (keys.isSound("action")) {
      checkAction(fermion);
    }
    if (fermion.representation() == Representation.ANTISYMMETRIC && colours == 2) {
      keys.refuse("representation", "SU(2) has no antisymmetric representation: it is a singlet");
    }
    if (time == TimeBoundary.CHIRAL_SF && fermion.flavours() % 2 != 0) {
      keys.refuse("flavours", "must be even: chiral-sf quarks come in pairs");
    }
    if (fermion.mu() != 0 || fermion.diquarkSource() != 0) {
      checkDense(fermion);
    }
    return fermion;
  }

  private double mass(Action action) {
    if (!keys.has("kappa")) {
      if (!keys.has("mass")) {
        keys.refuse("mass", action.family().hasKappa() ? "is required, or kappa" : "is required");
      }
      return switch (action.family()) {
        case WILSON -> wilsonMass();
        case STAGGERED -> keys.positive("mass", 1);
      };
    }
    if (keys.has("mass")) {
      keys.refuse("kappa", "give mass or kappa, not both");
    }
    if (!action.family().hasKappa()) {
      keys.refuse("kappa", "staggered quarks have no kappa; give mass");
    }
    double kappa = keys.positive("kappa", 0.1);
    if (kappa < 1e-12 || kappa > 1e12) {
      keys.refuse("kappa", "must lie between 1e-12 and 1e12");
      return 1;
    }
    return Fermion.massOf(kappa);
  }

  private double wilsonMass() {
    double mass = keys.number("mass", 1);
    if (mass <= -4 || mass > 1e12) {
      keys.refuse("mass", "must lie above -4, where kappa is positive, and below 1e12");
      return 1;
    }
    return mass;
  }

  private void checkAction(Fermion fermion) {
    Action action = fermion.action();
    if (action.hasCloverTerm()) {
      keys.require("csw");
    } else if (fermion.csw() != 0) {
      keys.refuse("csw", "needs action = clover or exp-clover");
    }
    if (fermion.naikEpsilon() != 0 && action != Action.HISQ) {
      keys.refuse("naik_epsilon", "needs action = hisq");
    }
    if (action.family() == Fermion.Family.STAGGERED
        && fermion.representation() != Representation.FUNDAMENTAL) {
      keys.refuse("representation", "staggered quarks are fundamental");
    }
  }

  private void checkDense(Fermion fermion) {
    boolean twoColour = colours == 2 && fermion.representation() == Representation.FUNDAMENTAL;
    boolean positive = twoColour && fermion.flavours() % 2 == 0;
    String key = fermion.mu() != 0 ? "mu" : "diquark_source";
    String need = "needs an even number of fundamental flavours of SU(2)";
    if (!positive && fermion.mu() != 0) {
      keys.refuse(
          key, need + ", whose determinant is real and positive; elsewhere lies the sign problem");
    } else if (!positive) {
      keys.refuse(key, need);
    } else if (fermion.action() != Action.WILSON && fermion.action() != Action.CLOVER) {
      keys.refuse(key, "needs action = wilson or clover");
    } else if (time != TimeBoundary.PERIODIC) {
      keys.refuse(key, "needs boundary.time = periodic");
    }
  }
}
