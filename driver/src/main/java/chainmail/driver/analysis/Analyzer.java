package chainmail.driver.analysis;

import static java.util.stream.Collectors.toMap;

import chainmail.driver.analysis.Finding.Check;
import chainmail.driver.analysis.Studies.Stop;
import chainmail.io.store.Location;
import chainmail.io.store.StudyFolder;
import chainmail.io.study.Coordinate;
import chainmail.io.study.GaugeAction;
import chainmail.io.study.Theory;
import chainmail.io.table.RowWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.broadcast.Broadcast;

/**
 * From the tables of some studies to estimates and health checks, one Spark task per few topics.
 */
public final class Analyzer {
  /** The points of all drawn histories of one observable, shared among the ensembles. */
  private static final int DRAWN_POINTS = 80_000;

  private final Map<String, Subject> subjects;
  private final Map<Topic, TopicResults> topics = new HashMap<>();
  private final Map<String, List<Stop>> stops;
  private final Map<String, Transition> transitions = new HashMap<>();

  private Analyzer(Studies studies, Studies.Filter filter, int drawnPoints) throws IOException {
    subjects = studies.subjects();
    int points = drawnPoints == 0 ? 0 : Math.max(64, Math.min(2000, drawnPoints / subjects.size()));
    Broadcast<Map<String, Subject>> shared = studies.spark().broadcast(subjects);
    studies
        .histories(filter)
        .filter(topic -> shared.value().containsKey(topic._1().ensemble()))
        .map(t -> TopicResults.of(shared.value().get(t._1().ensemble()), t._1(), t._2(), points))
        .collect()
        .forEach(results -> topics.put(results.topic(), results));
    stops = studies.stops();
    locateTransitions();
  }

  /** Estimates and health. */
  public static Results analyse(Studies studies) throws IOException {
    return new Analyzer(studies, row -> true, 0).results();
  }

  /** Estimates and health, and portraits to draw. */
  public static Results portray(Studies studies) throws IOException {
    return new Analyzer(studies, row -> true, DRAWN_POINTS).results();
  }

  /** What a run ends with. It needs few of the measured rows. */
  public static Summary summarise(Studies studies) throws IOException {
    Studies.Filter filter =
        row ->
            !row.at().has(Coordinate.T)
                && List.of(FlowEstimates.CHARGE, "ds_deta_gauge").contains(row.observable());
    Results results = new Analyzer(studies, filter, 0).results();
    return new Summary(
        results.estimates().stream()
            .filter(row -> row.measurement() == null && row.observable().equals("plaquette"))
            .collect(toMap(EstimateRow::ensemble, row -> row)),
        results.findings().stream().filter(finding -> finding.check() != Check.OVERLAP).toList());
  }

  /** Replaces the table {@code estimates} of a folder. */
  public static void store(List<EstimateRow> estimates, Location location) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (RowWriter<EstimateRow> writer = new RowWriter<>(EstimateRow.TABLE, bytes)) {
      estimates.forEach(writer::write);
    }
    StudyFolder folder = StudyFolder.at(location);
    String table = "tables/" + EstimateRow.TABLE.name();
    folder.storage().createFolders(table);
    folder.replace(table + "/estimates.parquet", bytes.toByteArray());
  }

  private void locateTransitions() {
    Map<Theory, List<Transition.Point>> scans = new LinkedHashMap<>();
    for (Subject subject : subjects.values()) {
      TopicResults results = topics.get(new Topic(subject.ensemble().id(), ""));
      if (results != null && results.histogram() != null) {
        GaugeAction gauge = subject.theory().gauge();
        Theory atAnyBeta =
            subject.theory().withGauge(new GaugeAction(0, gauge.c0(), gauge.c1(), gauge.c2()));
        scans
            .computeIfAbsent(atAnyBeta, unused -> new ArrayList<>())
            .add(new Transition.Point(subject, results.histogram()));
      }
    }
    scans.values().parallelStream()
        .filter(scan -> scan.size() > 1)
        .map(Transition::new)
        .toList()
        .forEach(transition -> transitions.put(transition.subject().ensemble().id(), transition));
  }

  private Results results() {
    Map<String, Map<String, TopicResults>> byEnsemble = new HashMap<>();
    topics.forEach(
        (topic, results) ->
            byEnsemble
                .computeIfAbsent(topic.ensemble(), id -> new TreeMap<>())
                .put(topic.measurement(), results));
    return new Results(
        subjects.values().stream()
            .map(s -> results(s, byEnsemble.getOrDefault(s.ensemble().id(), new TreeMap<>())))
            .toList());
  }

  private Results.OfEnsemble results(Subject subject, Map<String, TopicResults> byMeasurement) {
    String id = subject.ensemble().id();
    Topic links = new Topic(id, "");
    byMeasurement.computeIfAbsent(
        "", none -> TopicResults.of(subject, links, Histories.of(List.of()), 0));
    List<Stop> failed = stops.getOrDefault(id, List.of());
    List<EstimateRow> estimates = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    List<Portrait> portraits = new ArrayList<>();
    if (!failed.isEmpty()) {
      findings.add(new Finding(id, Check.FAILED_CHAINS, describe(failed)));
    }
    for (TopicResults topic : byMeasurement.values()) {
      topic.lines().forEach(e -> estimates.add(e.row(subject, topic.topic(), failed.size())));
      findings.addAll(topic.findings());
      portraits.addAll(topic.portraits());
    }
    Transition transition = transitions.get(id);
    if (transition != null) {
      transition.lines().forEach(e -> estimates.add(e.row(subject, links, failed.size())));
      findings.addAll(transition.findings());
    }
    List<Results.Point> curve = transition == null ? List.of() : transition.curve();
    return new Results.OfEnsemble(subject.ensemble(), estimates, findings, portraits, curve);
  }

  private static String describe(List<Stop> failed) {
    Stop first = failed.get(0);
    return "%s stopped, which can bias the means; chain %s at trajectory %s: %s"
        .formatted(
            failed.size(), first.chain(), first.failure().trajectory(), first.failure().cause());
  }
}
