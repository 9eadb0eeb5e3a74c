package chainmail.driver.analysis;

import chainmail.driver.analysis.stats.Estimate;
import chainmail.driver.analysis.stats.NoEstimate;
import chainmail.driver.analysis.stats.Quantity;
import chainmail.driver.analysis.stats.Timeline;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Collects the estimates of one topic. */
final class Sheet {
  /** The choices behind a derived value; null where they do not apply. */
  record Method(Double flowReference, Plateau plateau) implements Serializable {
    static final Method PLAIN = new Method(null, null);
  }

  /** A value with its error, or else a reason. */
  record Entry(
      Key key,
      Double value,
      Double error,
      Double tauInt,
      long samples,
      int chains,
      Boolean chainsAgree,
      Method method,
      String reason)
      implements Serializable {

    EstimateRow row(Subject subject, Topic topic, int failedChains) {
      Optional<Plateau> plateau = Optional.ofNullable(method.plateau());
      return new EstimateRow(
          subject.studies(),
          topic.ensemble(),
          topic.isTrajectories() ? null : topic.measurement(),
          key.observable(),
          key.fermion(),
          key.valenceMass(),
          key.t(),
          key.r(),
          key.flowTime(),
          value,
          error,
          tauInt,
          samples,
          chains,
          subject.largestSkip(),
          chainsAgree,
          failedChains,
          method.flowReference(),
          plateau.map(Plateau::first).orElse(null),
          plateau.map(Plateau::last).orElse(null),
          reason);
    }
  }

  private final Timeline timeline;
  private final double spacing;
  private final List<Entry> entries = new ArrayList<>();

  Sheet(Timeline timeline) {
    this.timeline = timeline;
    this.spacing = timeline.spacing();
  }

  void add(Key key, Supplier<Quantity> definition) {
    add(key, Method.PLAIN, definition);
  }

  void add(Key key, Plateau plateau, Supplier<Quantity> definition) {
    add(key, new Method(null, plateau), definition);
  }

  /** The definition may throw {@link NoEstimate}. */
  void add(Key key, Method method, Supplier<Quantity> definition) {
    int n = timeline.size();
    int chains = timeline.chains();
    try {
      Estimate.requireSamples(n);
      Quantity quantity = definition.get();
      Estimate e = Estimate.of(quantity);
      Boolean agree = Estimate.chainsAgree(quantity).orElse(null);
      entries.add(
          new Entry(key, e.value(), e.error(), e.tau() * spacing, n, chains, agree, method, null));
    } catch (NoEstimate e) {
      entries.add(new Entry(key, null, null, null, n, chains, null, method, e.getMessage()));
    }
  }

  List<Entry> entries() {
    return List.copyOf(entries);
  }

  /** The entry of a key, if it has a value. */
  Optional<Entry> find(Key key) {
    return entries.stream().filter(e -> e.key().equals(key) && e.value() != null).findFirst();
  }
}
