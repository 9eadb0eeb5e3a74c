package chainmail.driver.analysis;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The analysis of one topic, as a task sends it back.
 *
 * @param histogram null unless the topic can be reweighted in beta
 */
record TopicResults(
    Topic topic,
    List<Sheet.Line> lines,
    List<Finding> findings,
    List<Portrait> portraits,
    ActionHistogram histogram)
    implements Serializable {

  /**
   * Empties the histories.
   *
   * @param points the size of a drawn history; 0 for no portraits
   */
  static TopicResults of(Subject subject, Topic topic, Histories all, int points) {
    Map<Key, List<Portrait.History>> drawn = new LinkedHashMap<>();
    for (Key key : points == 0 ? List.<Key>of() : portrayed(subject, topic, all)) {
      drawn.put(key, Portrait.histories(all, key, points));
    }
    Histories histories = all.keep(subject.cut(topic, all.timeline()));
    Sheet sheet = new Sheet(histories.timeline());
    primaries(subject, topic, histories).forEach(key -> sheet.add(key, () -> histories.mean(key)));
    List<Portrait> portraits = new ArrayList<>();
    drawn.forEach((key, shown) -> portraits.add(Portrait.of(key, shown, histories, points)));
    if (!topic.isTrajectories()) {
      MeasuredEstimates.derive(subject, histories, sheet);
      List<Finding> findings = Health.ofMeasurement(subject, histories, sheet);
      return new TopicResults(topic, sheet.lines(), findings, portraits, null);
    }
    LinkEstimates.derive(subject, histories, sheet);
    List<Finding> findings = Health.ofTrajectories(subject, histories, sheet);
    return new TopicResults(
        topic, sheet.lines(), findings, portraits, histogram(subject, histories, sheet));
  }

  static List<Key> primaries(Subject subject, Topic topic, Histories histories) {
    return topic.isTrajectories()
        ? LinkEstimates.primaries(subject)
        : MeasuredEstimates.primaries(histories);
  }

  private static List<Key> portrayed(Subject subject, Topic topic, Histories all) {
    List<Key> keys = new ArrayList<>();
    if (topic.isTrajectories()) {
      keys.add(LinkEstimates.PLAQUETTE);
      if (subject.isPeriodic()) {
        keys.add(LinkEstimates.POLYAKOV);
      }
    }
    List<Key> charges = FlowEstimates.charges(all);
    keys.addAll(charges.subList(Math.max(0, charges.size() - 1), charges.size()));
    keys.addAll(all.keys("ds_deta_gauge"));
    keys.addAll(all.keys("psibar_psi"));
    return keys.stream().filter(all::has).toList();
  }

  private static ActionHistogram histogram(Subject subject, Histories histories, Sheet sheet) {
    double beta = subject.theory().gauge().beta();
    boolean pureGauge = subject.theory().fermions().stream().allMatch(f -> f.flavours() == 0);
    return sheet
        .find(LinkEstimates.POLYAKOV)
        .filter(unused -> pureGauge && beta > 0 && sheet.find(LinkEstimates.ACTION).isPresent())
        .map(polyakov -> new ActionHistogram(beta, histories, polyakov.tauInt()))
        .orElse(null);
  }
}
