package chainmail.driver.analysis;

import chainmail.driver.analysis.stats.Quantity;
import chainmail.driver.analysis.stats.Timeline;
import chainmail.io.store.StoredStudy;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import scala.Tuple2;

/** Writes the histories after the cut in the json.gz format of pyerrors, one replica a chain. */
public final class Pyerrors {
  /** The fewest samples that pyerrors accepts on a replica. */
  private static final int SHORTEST_REPLICA = 5;

  /** What was written, and how many chains of a topic were too short for it. */
  public record Summary(int observables, int shortChains) {}

  private final Studies studies;
  private final JsonGenerator json;
  private int observables;
  private int shortChains;

  private Pyerrors(Studies studies, JsonGenerator json) {
    this.studies = studies;
    this.json = json;
  }

  /** Closes the stream. */
  public static Summary write(Studies studies, OutputStream out) throws IOException {
    try (JsonGenerator json =
        new JsonFactory().createGenerator(new GZIPOutputStream(out, 1 << 16))) {
      Pyerrors export = new Pyerrors(studies, json);
      export.document();
      return new Summary(export.observables, export.shortChains);
    }
  }

  private void document() throws IOException {
    Map<String, Subject> subjects = studies.subjects();
    json.writeStartObject();
    json.writeStringField("program", "Chainmail");
    json.writeStringField("version", "1.1");
    json.writeArrayFieldStart("obsdata");
    Iterator<Tuple2<Topic, Histories>> topics = studies.histories(row -> true).toLocalIterator();
    while (topics.hasNext()) {
      Tuple2<Topic, Histories> topic = topics.next();
      Subject subject = subjects.get(topic._1().ensemble());
      if (subject != null) {
        topic(subject, topic._1(), topic._2());
      }
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private void topic(Subject subject, Topic topic, Histories all) throws IOException {
    Histories afterCut = all.keep(subject.cut(topic, all.timeline()));
    Timeline timeline = afterCut.timeline();
    Histories histories = afterCut.keep((r, i) -> timeline.length(r) >= SHORTEST_REPLICA);
    shortChains += timeline.chains() - histories.timeline().chains();
    List<Key> keys = TopicResults.primaries(subject, topic, histories);
    for (Key key : keys) {
      Quantity mean = histories.mean(key);
      if (Double.isFinite(mean.value())) {
        String tag = (topic.isTrajectories() ? "" : topic.measurement() + "/") + key.label();
        observable(topic.ensemble(), tag, mean);
      }
    }
  }

  private void observable(String ensemble, String tag, Quantity mean) throws IOException {
    observables++;
    json.writeStartObject();
    json.writeStringField("type", "Obs");
    json.writeStringField("layout", "1");
    json.writeFieldName("tag");
    json.writeArray(new String[] {tag}, 0, 1);
    json.writeFieldName("value");
    json.writeArray(new double[] {mean.value()}, 0, 1);
    json.writeArrayFieldStart("data");
    json.writeStartObject();
    json.writeStringField("id", ensemble);
    json.writeArrayFieldStart("replica");
    for (int r = 0; r < mean.timeline().chains(); r++) {
      replica(ensemble, mean, r);
    }
    json.writeEndArray();
    json.writeEndObject();
    json.writeEndArray();
    json.writeEndObject();
  }

  private void replica(String ensemble, Quantity mean, int chain) throws IOException {
    Timeline timeline = mean.timeline();
    int id = timeline.id(chain);
    String study = StoredStudy.idOf(studies.sources().get(Timeline.studyOf(id)).study());
    json.writeStartObject();
    json.writeStringField(
        "name", ensemble + "|" + study.replace('|', '_') + "/c" + Timeline.numberOf(id));
    json.writeArrayFieldStart("deltas");
    for (int i = timeline.start(chain); i < timeline.start(chain + 1); i++) {
      json.writeStartArray();
      json.writeNumber(timeline.trajectory(i));
      json.writeNumber(mean.deltas()[i]);
      json.writeEndArray();
    }
    json.writeEndArray();
    json.writeEndObject();
  }
}
