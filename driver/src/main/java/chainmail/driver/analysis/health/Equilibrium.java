package chainmail.driver.analysis.health;

import static chainmail.driver.analysis.stats.NoEstimate.brief;

import chainmail.driver.analysis.stats.Estimate;
import chainmail.driver.analysis.stats.Quantity;
import chainmail.driver.analysis.stats.Timeline;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/** Whether the history of one observable looks like samples of one distribution. */
public final class Equilibrium {
  /** The checks that this class answers. */
  public static final List<Check> CHECKS =
      List.of(
          Check.CHAINS_DISAGREE,
          Check.HOT_AND_COLD,
          Check.DRIFT,
          Check.SHARED_BIAS,
          Check.SHORT_CHAINS,
          Check.FORKS);

  /** Chains from one field count as independent after so many autocorrelation times. */
  private static final int DECORRELATED = 5;

  private final String name;
  private final Quantity mean;
  private final Timeline timeline;
  private final Estimate estimate;

  /** The first 1/parts of all chains is off by a shift. */
  private record Drift(int parts, double shift) {}

  /** The mean must have an estimate. */
  public Equilibrium(String name, Quantity mean) {
    this.name = name;
    this.mean = mean;
    this.timeline = mean.timeline();
    this.estimate = Estimate.of(mean);
  }

  public Verdict agreement() {
    if (timeline.chains() < 2) {
      return Verdict.notChecked("there is only one chain");
    }
    return Estimate.chainsAgree(mean)
        .map(
            agree ->
                agree
                    ? Verdict.passed(name + " agrees between the chains")
                    : Verdict.failed(name + " differs between chains more than within them"))
        .orElse(Verdict.notChecked("the chains are too short to compare"));
  }

  /** The predicates take a chain's place in the timeline. */
  public Verdict starts(IntPredicate startedHot, IntPredicate startedCold) {
    Quantity hot = mean.among((r, i) -> startedHot.test(r));
    Quantity cold = mean.among((r, i) -> startedCold.test(r));
    int fewer = Math.min(hot.timeline().size(), cold.timeline().size());
    if (fewer < Estimate.FEWEST_SAMPLES) {
      return Verdict.notChecked(
          fewer == 0
              ? "needs both hot and cold starts, as start = mixed makes"
              : "the hot or the cold starts have too few samples");
    }
    Estimate a = Estimate.of(hot);
    Estimate b = Estimate.of(cold);
    double error = Math.hypot(a.error(), b.error());
    return Significance.exceeds(a.value() - b.value(), error, a.freedom() + b.freedom())
        ? Verdict.failed(
            "%s is %s after hot starts and %s after cold ones; thermalise longer"
                .formatted(name, brief(a.value()), brief(b.value())))
        : Verdict.passed(name + " agrees between hot and cold starts");
  }

  /**
   * Compares the first half, quarter, eighth, ... of all chains with their second half. Only that
   * gives the size of the fluctuations, since a drift would inflate it and so hide itself.
   */
  public void addDriftAndBias(Checklist checks) {
    Quantity secondHalf = mean.among((r, i) -> i - timeline.start(r) >= timeline.length(r) / 2);
    if (secondHalf.timeline().size() < Estimate.FEWEST_SAMPLES
        || timeline.size() < 2 * timeline.chains()) {
      Verdict tooFew = Verdict.notChecked("too few samples to compare the halves of the chains");
      checks.add(Check.DRIFT, tooFew);
      checks.add(Check.SHARED_BIAS, tooFew);
      return;
    }
    Estimate late = Estimate.of(secondHalf);
    Optional<Drift> drift = driftFrom(late);
    checks.add(Check.DRIFT, drift.map(this::drifted).orElse(Verdict.passed(name + " is steady")));
    checks.add(Check.SHARED_BIAS, sharedBias(drift.isPresent() ? mean.value() - late.value() : 0));
  }

  private Optional<Drift> driftFrom(Estimate late) {
    double[] deltas = mean.deltas();
    for (int parts = 2; parts <= timeline.size() / timeline.chains(); parts *= 2) {
      double sum = 0;
      int samples = 0;
      double variance = 0;
      for (int r = 0; r < timeline.chains(); r++) {
        int length = timeline.length(r) / parts;
        for (int i = 0; i < length; i++) {
          sum += deltas[timeline.start(r) + i];
        }
        samples += length;
        variance += late.variance() * length * Math.min(length, 2 * late.tau());
      }
      double shift = sum / samples + (mean.value() - late.value());
      double error = Math.hypot(Math.sqrt(variance) / samples, late.error());
      if (Significance.exceeds(shift, error, late.freedom())) {
        return Optional.of(new Drift(parts, shift));
      }
    }
    return Optional.empty();
  }

  private Verdict drifted(Drift drift) {
    return Verdict.failed(
        "%s is off by %s in the first 1/%s after the cut; raise analysis.skip"
            .formatted(name, brief(drift.shift()), drift.parts()));
  }

  private Verdict sharedBias(double bias) {
    if (timeline.chains() < Estimate.MANY_CHAINS) {
      return Verdict.notChecked("needs at least " + Estimate.MANY_CHAINS + " chains");
    }
    return Math.abs(bias) > estimate.error()
        ? Verdict.failed(
            "all %s chains share a bias of about %s in %s, whose error is %s; more chains do not average it away"
                .formatted(timeline.chains(), brief(bias), name, brief(estimate.error())))
        : Verdict.passed("no drift moves " + name + " by its error");
  }

  public Verdict length() {
    double length = timeline.spacing() * timeline.size() / timeline.chains();
    return length < Estimate.SHORT * tauInt()
        ? Verdict.failed(
            "chains of %s trajectories are under %s times tau_int = %s of %s; run them longer"
                .formatted(Math.round(length), Estimate.SHORT, brief(tauInt()), name))
        : Verdict.passed("the chains span " + Estimate.SHORT + " tau_int of " + name);
  }

  /** For chains of which some started from the same field. */
  public Verdict forks(long skip) {
    long needed = (long) Math.ceil(DECORRELATED * tauInt());
    return skip < needed
        ? Verdict.failed(
            "chains from one field still share %s at the cut; set analysis.skip to at least %s"
                .formatted(name, needed))
        : Verdict.passed("chains from one field have forgotten its " + name + " at the cut");
  }

  private double tauInt() {
    return estimate.tau() * timeline.spacing();
  }
}
