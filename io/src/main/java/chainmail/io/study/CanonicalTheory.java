package chainmail.io.study;

import chainmail.io.config.JsonObject;
import chainmail.io.config.Numbers;
import chainmail.io.config.Spelling;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/**
 * The one spelling of a theory: keys sorted, mass for kappa, coefficients for a name, angles for
 * eta, neutral values left out.
 *
 * <p>Ensemble ids, and through them all random numbers, are hashes of this text. It must never
 * change for a theory that can be stated today, so a new key is left out at its neutral value.
 */
final class CanonicalTheory {
  private static final int HASH_BYTES = 6;

  private final Theory theory;
  private final DoubleUnaryOperator rounding;

  private CanonicalTheory(Theory theory, DoubleUnaryOperator rounding) {
    this.theory = theory;
    this.rounding = rounding;
  }

  /** Reads back as an equal theory. */
  static String json(Theory theory) {
    return new CanonicalTheory(theory, value -> value).write();
  }

  /** Numbers are rounded first, so that the last bit of a mass or an angle does not matter. */
  static String id(Theory theory) {
    StringBuilder id = new StringBuilder("su" + theory.colours() + "_" + theory.lattice());
    if (theory.boundary().time() != TimeBoundary.PERIODIC) {
      id.append('_').append(Spelling.of(theory.boundary().time()));
    }
    id.append("_b").append(brief(theory.gauge().beta()));
    if (!theory.fermions().isEmpty()) {
      Fermion first = theory.fermions().get(0);
      id.append("_nf").append(theory.fermions().stream().mapToInt(Fermion::flavours).sum());
      id.append("_m").append(brief(first.mass()));
      if (Numbers.rounded(first.mu()) != 0) {
        id.append("_mu").append(brief(first.mu()));
      }
      if (Numbers.rounded(first.diquarkSource()) != 0) {
        id.append("_j").append(brief(first.diquarkSource()));
      }
    }
    return id + "_" + hash(new CanonicalTheory(theory, Numbers::rounded).write());
  }

  private static String brief(double value) {
    BigDecimal digits = Numbers.decimal(Numbers.rounded(value)).round(new MathContext(6));
    return digits.stripTrailingZeros().toString().replace("E+", "e").replace('E', 'e');
  }

  private static String hash(String text) {
    try {
      MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
      return HexFormat.of()
          .formatHex(sha256.digest(text.getBytes(StandardCharsets.UTF_8)), 0, HASH_BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private String write() {
    JsonObject json = new JsonObject().put("colours", theory.colours());
    JsonObject lattice = new JsonObject();
    JsonObject phases = new JsonObject();
    List<Double> defaultTheta = TheoryReader.defaultTheta(theory.boundary().time());
    for (int mu = 0; mu < 4; mu++) {
      lattice.put(TheoryReader.AXES.get(mu), theory.lattice().along(mu));
      JsonObject phase = new JsonObject();
      put(phase, "theta", theory.theta().get(mu), defaultTheta.get(mu));
      putUnlessEmpty(phases, TheoryReader.AXES.get(mu), phase);
    }
    json.put("lattice", lattice);
    putUnlessEmpty(json, "fermion_boundary", phases);
    putUnlessEmpty(json, "boundary", boundary(theory.boundary()));
    putGauge(json, theory.gauge());
    if (!theory.fermions().isEmpty()) {
      json.putObjects("fermions", theory.fermions().stream().map(this::fermion).toList());
    }
    return json.toString();
  }

  private void putGauge(JsonObject json, GaugeAction gauge) {
    json.put("beta", round(gauge.beta()));
    put(json, "c1", gauge.c1(), 0);
    put(json, "c2", gauge.c2(), 0);
    put(json, "c0", gauge.c0(), 1 - 8 * gauge.c1() - 8 * gauge.c2());
    List<Fermion.Action> actions = theory.fermions().stream().map(Fermion::action).toList();
    boolean improved = round(gauge.c1()) != 0 || round(gauge.c2()) != 0;
    boolean tadpole = round(theory.u0()) != 1;
    // Here a reader demands c0 or a convention, so c0 is never left out.
    if (tadpole || (improved && Fermion.Family.STAGGERED.isAmong(theory.fermions()))) {
      json.put("c0", round(gauge.c0()));
    }
    if (tadpole || actions.contains(Fermion.Action.ASQTAD)) {
      json.put("u0", round(theory.u0()));
    }
  }

  private JsonObject boundary(Boundary boundary) {
    JsonObject json = new JsonObject();
    if (boundary.time() == TimeBoundary.PERIODIC) {
      return json;
    }
    json.put("time", boundary.time());
    put(json, "cs", boundary.cs(), 1);
    put(json, "ct", boundary.ct(), 1);
    put(json, "ct_prime", boundary.ctPrime(), boundary.ct());
    put(json, "cf", boundary.cf(), 1);
    put(json, "cf_prime", boundary.cfPrime(), boundary.cf());
    put(json, "ds", boundary.ds(), 0.5);
    put(json, "zf", boundary.zf(), 1);
    List<Double> zero = Collections.nCopies(theory.colours(), 0.0);
    List<Double> standard = Background.standardLambda(theory.colours());
    put(json, "phi", boundary.phi(), zero);
    put(json, "phi_prime", boundary.phiPrime(), zero);
    put(json, "lambda", boundary.lambda(), standard);
    List<Double> lambda = boundary.lambda().isEmpty() ? standard : boundary.lambda();
    put(json, "lambda_prime", boundary.lambdaPrime(), Background.negated(lambda));
    return json;
  }

  private JsonObject fermion(Fermion fermion) {
    JsonObject json =
        new JsonObject()
            .put("action", fermion.action())
            .put("flavours", fermion.flavours())
            .put("mass", round(fermion.mass()));
    if (fermion.representation() != Representation.FUNDAMENTAL) {
      json.put("representation", fermion.representation());
    }
    if (fermion.action().hasCloverTerm()) {
      json.put("csw", round(fermion.csw()));
    }
    put(json, "mu", fermion.mu(), 0);
    put(json, "diquark_source", fermion.diquarkSource(), 0);
    put(json, "naik_epsilon", fermion.naikEpsilon(), 0);
    return json;
  }

  private void put(JsonObject json, String key, double value, double neutral) {
    if (round(value) != round(neutral)) {
      json.put(key, round(value));
    }
  }

  private void put(JsonObject json, String key, List<Double> values, List<Double> neutral) {
    if (!values.isEmpty() && !round(values).equals(round(neutral))) {
      json.putList(key, round(values), Numbers::format);
    }
  }

  private static void putUnlessEmpty(JsonObject json, String key, JsonObject value) {
    if (!value.isEmpty()) {
      json.put(key, value);
    }
  }

  private double round(double value) {
    return rounding.applyAsDouble(value) + 0.0;
  }

  private List<Double> round(List<Double> values) {
    return values.stream().map(this::round).toList();
  }
}
