package chainmail.io.ensemble;

import chainmail.io.BadInputException;
import chainmail.io.config.Faults;
import chainmail.io.config.Hocon;
import chainmail.io.config.JsonObject;
import chainmail.io.config.Node;
import chainmail.io.config.Section;
import chainmail.io.study.Measurement;
import chainmail.io.study.Theory;
import chainmail.io.study.TheoryReader;
import chainmail.io.study.TheoryValues;
import chainmail.io.study.UpdateReader;
import chainmail.io.study.tempering.LadderPart;
import chainmail.io.study.tempering.Tempering;
import chainmail.io.tuning.Tuning;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A study as JSON, with everything resolved. Every later release must read every version. */
final class StudyJson {
  private static final int FORMAT_VERSION = 2;

  private StudyJson() {}

  static String write(Study study) {
    JsonObject json =
        new JsonObject()
            .put("format_version", FORMAT_VERSION)
            .put("name", study.name())
            .putTexts("scanned", study.scanned())
            .putList("ensembles", texts(study.ensembles()), text -> text)
            .putList("dropped", texts(study.dropped()), text -> text)
            .putObjects(Exclusion.KEY, study.exclusions().stream().map(Exclusion::json).toList())
            .put("execution", study.execution().json());
    study.quest().ifPresent(quest -> json.put(quest.key(), quest.json()));
    study.seed().ifPresent(seed -> json.put("seed", seed));
    return json.toString();
  }

  static Study read(String json) {
    Section keys = new Section(Hocon.json(json, "the stored study"), "", new Faults());
    int version = keys.count("format_version", 1, Integer.MAX_VALUE);
    if (version > FORMAT_VERSION) {
      throw new BadInputException(
          "the stored study has format version %s, and this release reads up to version %s; use a newer Chainmail"
              .formatted(version, FORMAT_VERSION));
    }
    Study study =
        new Study(
            keys.text("name", ""),
            keys.has("seed")
                ? Long.valueOf(keys.whole("seed", Long.MIN_VALUE, Long.MAX_VALUE, 0))
                : null,
            new Study.Origins(
                keys.items("scanned").stream().map(Node::show).toList(),
                Quest.read(keys),
                Optional.empty()),
            keys.sections("ensembles").stream().map(e -> ensemble(e, version)).toList(),
            keys.sections("dropped").stream().map(e -> ensemble(e, version)).toList(),
            Exclusion.readAll(keys),
            Execution.read(keys.section("execution")));
    keys.check();
    return study;
  }

  /** In parallel, since devices wait while each turn's decisions are stored. */
  private static List<String> texts(List<Ensemble> ensembles) {
    return ensembles.parallelStream().map(ensemble -> json(ensemble).toString()).toList();
  }

  private static JsonObject json(Ensemble ensemble) {
    JsonObject json =
        new JsonObject()
            .put("ensemble", ensemble.id())
            .putJson("theory", ensemble.theoryJson())
            .put("spellings", ensemble.values().spellings())
            .put("chains", ensemble.chains())
            .put("trajectories", ensemble.trajectories())
            .put("update", UpdateReader.json(ensemble.update()))
            .put("stated_update", ensemble.updating().stated())
            .putObjects("measure", json(ensemble.measurements()))
            .putObjects("dropped_measure", json(ensemble.measuring().dropped()))
            .put("analysis", ensemble.analysis().json());
    ensemble.thermalisation().store(json);
    ensemble.keeping().store(json);
    ensemble.tuning().ifPresent(tuning -> json.put("tuning", tuning.json()));
    ensemble.aim().store(json);
    ensemble.ladder().ifPresent(part -> json.put(Tempering.KEY, part.json()));
    Start start = ensemble.start();
    if (start instanceof Start.FromFile file) {
      return json.put("start", new JsonObject().put("file", file.path()));
    }
    if (start instanceof Start.FromStudy parent) {
      return json.put(
          "start",
          new JsonObject().put("study", parent.directory()).put("where", parent.where().json()));
    }
    return json.put(
        "start",
        Start.keywords().entrySet().stream()
            .filter(word -> word.getValue().equals(start))
            .findAny()
            .orElseThrow()
            .getKey());
  }

  private static List<JsonObject> json(List<Measurement> measurements) {
    return measurements.stream()
        .map(
            measurement ->
                new JsonObject()
                    .put("name", measurement.name())
                    .put("kind", measurement.kind())
                    .put("every", measurement.every())
                    .put("parameters", measurement.parameters()))
        .toList();
  }

  private static Ensemble ensemble(Section keys, int version) {
    Theory theory = TheoryReader.read(keys.section("theory"));
    Thermalisation thermalisation = Thermalisation.readStored(keys);
    Analysis analysis = Analysis.read(keys.section("analysis"), theory);
    // Format 1 stored the default of the cut as a number.
    boolean usualCut = version == 1 && analysis.skip() == thermalisation.trajectories();
    Section spellings = keys.section("spellings");
    spellings.skipRest();
    return new Ensemble(
        keys.text("ensemble", ""),
        theory,
        TheoryValues.of(theory, spellings),
        new Ensemble.Schedule(
            keys.count("chains", 1, Integer.MAX_VALUE),
            new EnsembleReader(List.of(), Path.of("")).start(keys, new Start.Hot()),
            thermalisation,
            keys.count("trajectories", 0, Integer.MAX_VALUE),
            Keeping.readStored(keys),
            Aim.readStored(keys)),
        new Ensemble.Updating(
            UpdateReader.readStored(keys.section("update"), theory),
            keys.text("stated_update", ""),
            keys.has("tuning") ? Tuning.read(keys.section("tuning"), theory) : null),
        new Ensemble.Measuring(
            keys.sections("measure").stream().map(StudyJson::measurement).toList(),
            keys.sections("dropped_measure").stream().map(StudyJson::measurement).toList()),
        usualCut ? analysis.withAutomaticSkip() : analysis,
        keys.has(Tempering.KEY)
            ? LadderPart.readStored(keys.section(Tempering.KEY), theory)
            : null);
  }

  private static Measurement measurement(Section keys) {
    return new Measurement(
        keys.text("name", ""),
        keys.text("kind", ""),
        keys.count("every", 1, Integer.MAX_VALUE),
        keys.text("parameters", ""));
  }
}
