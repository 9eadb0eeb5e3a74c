package chainmail.io.study;

import chainmail.io.config.Section;
import chainmail.io.config.Spelling;
import java.util.Collections;
import java.util.List;

/** Reads {@code theory.boundary}. A key that does not apply is accepted at its neutral value. */
final class BoundaryReader {
  private static final double TRACE_TOLERANCE = 1e-10;

  private final Section keys;
  private final int colours;
  private final TimeBoundary time;

  BoundaryReader(Section keys, int colours) {
    this.keys = keys;
    this.colours = colours;
    this.time = keys.choice("time", TimeBoundary.PERIODIC);
  }

  Boundary read() {
    List<TimeBoundary> open = List.of(TimeBoundary.OPEN, TimeBoundary.OPEN_SF);
    List<TimeBoundary> dirichlet =
        List.of(TimeBoundary.OPEN, TimeBoundary.OPEN_SF, TimeBoundary.SF);
    List<TimeBoundary> chiral = List.of(TimeBoundary.CHIRAL_SF);
    List<TimeBoundary> withEnds =
        List.of(TimeBoundary.OPEN, TimeBoundary.OPEN_SF, TimeBoundary.SF, TimeBoundary.CHIRAL_SF);
    double ct = coefficient("ct", 1, withEnds);
    double cf = coefficient("cf", 1, dirichlet);
    Background background = background();
    return new Boundary(
        time,
        coefficient("cs", 1, open),
        ct,
        coefficient("ct_prime", ct, withEnds),
        cf,
        coefficient("cf_prime", cf, dirichlet),
        coefficient("ds", 0.5, chiral),
        coefficient("zf", 1, chiral),
        time.fixesLowerEnd() ? background.phi() : List.of(),
        background.phiPrime(),
        time.fixesLowerEnd() ? background.lambda() : List.of(),
        background.lambdaPrime());
  }

  private double coefficient(String key, double neutral, List<TimeBoundary> appliesTo) {
    double value = keys.number(key, neutral);
    if (value != neutral && !appliesTo.contains(time)) {
      refuseAsIdle(key, "it belongs to " + appliesTo.stream().map(Spelling::of).toList());
    }
    return value;
  }

  private Background background() {
    List<Double> zero = Collections.nCopies(colours, 0.0);
    List<Double> phi = traceless("phi", zero);
    List<Double> phiPrime = traceless("phi_prime", zero);
    List<Double> lambda = traceless("lambda", Background.standardLambda(colours));
    List<Double> lambdaPrime = traceless("lambda_prime", Background.negated(lambda));
    double nu = keys.number("nu", 0);
    if (nu != 0 && (colours != 3 || !keys.has("eta"))) {
      keys.refuse("nu", "belongs to the standard field of SU(3), and needs eta beside it");
    }
    if (!time.fixesLowerEnd() && !phi.equals(zero)) {
      refuseAsIdle("phi", "the links at x0 = 0 are not fixed");
    }
    if (!time.fixesUpperEnd()) {
      for (String key : List.of("eta", "phi_prime", "lambda", "lambda_prime")) {
        if (keys.has(key) && !(key.equals("phi_prime") && phiPrime.equals(zero))) {
          refuseAsIdle(key, "there is no SF end");
        }
      }
      return Background.NONE;
    }
    Background explicit = new Background(phi, phiPrime, lambda, lambdaPrime);
    if (!keys.has("eta")) {
      return explicit;
    }
    for (String key : List.of("phi", "phi_prime", "lambda", "lambda_prime")) {
      if (keys.has(key)) {
        keys.refuse(key, "give eta or " + key + ", not both");
      }
    }
    if (colours > Background.MAX_STANDARD_COLOURS) {
      keys.refuse("eta", "beyond SU(4) there is no standard field; give phi, phi_prime and lambda");
      return explicit;
    }
    return Background.standard(colours, keys.number("eta"), nu);
  }

  private List<Double> traceless(String key, List<Double> fallback) {
    List<Double> values = keys.numbers(key, fallback);
    if (!keys.has(key)) {
      return values;
    }
    if (values.size() != colours) {
      keys.refuse(key, "needs " + colours + " numbers, one a colour, found " + values.size());
      return fallback;
    }
    double sum = values.stream().mapToDouble(Double::doubleValue).sum();
    if (Math.abs(sum) > TRACE_TOLERANCE) {
      keys.refuse(key, "must sum to 0, but sums to " + sum + "; angles may be written as -pi/3");
    }
    return values;
  }

  private void refuseAsIdle(String key, String reason) {
    if (keys.isSound("time")) {
      keys.refuse(key, "has no meaning with time = " + Spelling.of(time) + ": " + reason);
    }
  }
}
