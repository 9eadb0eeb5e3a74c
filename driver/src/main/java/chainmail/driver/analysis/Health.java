package chainmail.driver.analysis;

import static chainmail.driver.analysis.LinkEstimates.PLAQUETTE;
import static chainmail.driver.analysis.stats.NoEstimate.brief;

import chainmail.driver.analysis.Finding.Check;
import chainmail.driver.analysis.stats.Estimate;
import chainmail.driver.analysis.stats.Quantity;
import chainmail.driver.analysis.stats.Timeline;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hipparchus.distribution.continuous.TDistribution;

/** The health checks of one topic. A study has many ensembles, so the thresholds are wide. */
final class Health {
  private static final double LOWEST_ACCEPTANCE = 0.5;
  private static final double FEWEST_ERRORS = 4.5;

  /** Chains from one field count as independent after so many autocorrelation times. */
  private static final int DECORRELATED = 5;

  private final Subject subject;
  private final Histories histories;
  private final Timeline timeline;
  private final Sheet sheet;
  private final List<Finding> findings = new ArrayList<>();

  private Health(Subject subject, Histories histories, Sheet sheet) {
    this.subject = subject;
    this.histories = histories;
    this.timeline = histories.timeline();
    this.sheet = sheet;
  }

  static List<Finding> ofTrajectories(Subject subject, Histories histories, Sheet sheet) {
    Health health = new Health(subject, histories, sheet);
    int samples = histories.timeline().size();
    if (samples < Estimate.FEWEST_SAMPLES && subject.ensemble().trajectories() > 0) {
      health.warn(Check.SHORT_CHAINS, samples + " trajectories after the cut are too few to check");
    }
    health.checkUpdate();
    List<Key> keys =
        subject.isPeriodic() ? List.of(PLAQUETTE, LinkEstimates.POLYAKOV) : List.of(PLAQUETTE);
    keys.forEach(key -> sheet.find(key).ifPresent(health::checkEquilibrium));
    return health.findings;
  }

  static List<Finding> ofMeasurement(Subject subject, Histories histories, Sheet sheet) {
    Health health = new Health(subject, histories, sheet);
    List<Key> charges = FlowEstimates.charges(histories);
    if (subject.isPeriodic() && !charges.isEmpty()) {
      sheet.find(charges.get(charges.size() - 1)).ifPresent(health::checkTopology);
    }
    sheet.find(Key.of("ds_deta_gauge")).ifPresent(health::checkEquilibrium);
    return health.findings;
  }

  private void checkUpdate() {
    sheet
        .find(LinkEstimates.ACCEPTANCE)
        .filter(acceptance -> acceptance.value() < LOWEST_ACCEPTANCE)
        .ifPresent(a -> warn(Check.ACCEPTANCE, "is " + brief(a.value()) + "; raise update.steps"));
    sheet
        .find(LinkEstimates.EXP_DELTA_H)
        .filter(
            e -> Math.abs(e.value() - 1) > e.error() * threshold((double) e.tally().samples() / 3))
        .ifPresent(
            e ->
                warn(
                    Check.EXP_DELTA_H,
                    "<exp(-dH)> = %s +- %s instead of 1; thermalise longer, raise update.steps or tighten the solver"
                        .formatted(brief(e.value()), brief(e.error()))));
  }

  private void checkEquilibrium(Sheet.Line entry) {
    Key key = entry.key();
    if (Boolean.FALSE.equals(entry.tally().chainsAgree())) {
      warn(Check.CHAINS_DISAGREE, key.label() + " differs between chains more than within them");
    }
    checkStarts(key);
    checkDrift(entry);
    checkLength(entry);
    Set<String> parents = new HashSet<>();
    boolean forked = false;
    for (int r = 0; r < timeline.chains(); r++) {
      String parent = subject.origin(timeline.id(r)).parent();
      forked |= !parent.isEmpty() && !parents.add(parent);
    }
    if (forked && subject.largestSkip() < DECORRELATED * entry.tauInt()) {
      warn(
          Check.FORKS,
          "chains from one field have not decorrelated at the cut; set analysis.skip to at least "
              + (long) Math.ceil(DECORRELATED * entry.tauInt()));
    }
  }

  private void checkStarts(Key key) {
    Quantity hot = startedFrom("hot", key);
    Quantity cold = startedFrom("cold", key);
    if (Math.min(hot.timeline().size(), cold.timeline().size()) >= Estimate.FEWEST_SAMPLES) {
      Estimate a = Estimate.of(hot);
      Estimate b = Estimate.of(cold);
      double limit = Math.hypot(a.error(), b.error()) * threshold(a.freedom() + b.freedom());
      if (Math.abs(a.value() - b.value()) > limit) {
        warn(
            Check.HOT_AND_COLD,
            "%s is %s after hot starts and %s after cold ones; thermalise longer"
                .formatted(key.label(), brief(a.value()), brief(b.value())));
      }
    }
  }

  private Quantity startedFrom(String start, Key key) {
    boolean[] chosen = new boolean[timeline.chains()];
    for (int r = 0; r < chosen.length; r++) {
      chosen[r] = subject.origin(timeline.id(r)).start().equals(start);
    }
    return histories.mean(key, (r, i) -> chosen[r]);
  }

  /**
   * Compares the first half, quarter, eighth, ... of all chains with their second half. Only that
   * gives the size of the fluctuations, since a drift would inflate it and so hide itself.
   */
  private void checkDrift(Sheet.Line entry) {
    Key key = entry.key();
    Quantity secondHalf =
        histories.mean(key, (r, i) -> i - timeline.start(r) >= timeline.length(r) / 2);
    if (secondHalf.timeline().size() < Estimate.FEWEST_SAMPLES) {
      return;
    }
    Estimate late = Estimate.of(secondHalf);
    double[] values = histories.values(key);
    for (int parts = 2; parts <= timeline.size() / timeline.chains(); parts *= 2) {
      double sum = 0;
      int samples = 0;
      double variance = 0;
      for (int r = 0; r < timeline.chains(); r++) {
        int length = timeline.length(r) / parts;
        for (int i = 0; i < length; i++) {
          sum += values[timeline.start(r) + i] - late.value();
        }
        samples += length;
        variance += late.variance() * length * Math.min(length, 2 * late.tau());
      }
      double error = Math.hypot(Math.sqrt(variance) / samples, late.error());
      if (Math.abs(sum / samples) > error * threshold(late.freedom())) {
        warnOfDrift(entry, parts, sum / samples, late.value());
        return;
      }
    }
  }

  private void warnOfDrift(Sheet.Line entry, int parts, double shift, double late) {
    warn(
        Check.DRIFT,
        "%s is off by %s in the first 1/%s after the cut; raise analysis.skip"
            .formatted(entry.key().label(), brief(shift), parts));
    double bias = entry.value() - late;
    if (timeline.chains() >= Estimate.MANY_CHAINS && Math.abs(bias) > entry.error()) {
      warn(
          Check.SHARED_BIAS,
          "all %s chains share a bias of about %s in %s, whose error is %s; more chains do not average it away"
              .formatted(
                  timeline.chains(), brief(bias), entry.key().label(), brief(entry.error())));
    }
  }

  private void checkLength(Sheet.Line entry) {
    double length = timeline.spacing() * timeline.size() / timeline.chains();
    if (length < Estimate.SHORT * entry.tauInt()) {
      warn(
          Check.SHORT_CHAINS,
          "chains of %s trajectories are under %s times tau_int = %s of %s; run them longer"
              .formatted(
                  Math.round(length), Estimate.SHORT, brief(entry.tauInt()), entry.key().label()));
    }
  }

  /** Frozen: the nearest integer to the charge changes in under 5% of steps, and rarely a chain. */
  private void checkTopology(Sheet.Line entry) {
    double[] charge = histories.values(entry.key());
    int steps = timeline.size() - timeline.chains();
    int changes =
        timeline.select(
                (r, i) ->
                    i > timeline.start(r) && Math.round(charge[i]) != Math.round(charge[i - 1]))
            .length;
    if (steps >= Estimate.FEWEST_SAMPLES
        && changes < Math.min(0.05 * steps, 10 * timeline.chains())) {
      warn(
          Check.FROZEN_TOPOLOGY,
          "the charge changed its sector %s times in %s steps between measurements"
              .formatted(changes, steps));
    } else if (entry.tauInt() > timeline.spacing()) {
      checkLength(entry);
    }
  }

  /** In standard errors, and wider where the error is itself uncertain. */
  private static double threshold(double freedom) {
    double student = new TDistribution(Math.min(freedom, 100)).inverseCumulativeProbability(0.9995);
    return Math.max(FEWEST_ERRORS, student);
  }

  /** Once for each check: the first observable to fail it speaks for the others. */
  private void warn(Check check, String message) {
    if (findings.stream().noneMatch(finding -> finding.check() == check)) {
      findings.add(new Finding(subject.ensemble().id(), check, message));
    }
  }
}
