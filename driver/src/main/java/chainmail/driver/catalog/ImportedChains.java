package chainmail.driver.catalog;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import chainmail.io.ensemble.Ensemble;
import chainmail.io.gaugefile.FieldFile;
import chainmail.io.gaugefile.FieldFileException;
import chainmail.io.gaugefile.FieldHints;
import chainmail.io.gaugefile.FieldOrigin;
import chainmail.io.gaugefile.FieldSequence;
import chainmail.io.inventory.Part;
import chainmail.io.store.Group;
import chainmail.io.store.KeptField;
import chainmail.io.store.Location;
import chainmail.io.store.Pruning;
import chainmail.io.study.Theory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Puts the imported fields of one ensemble into chains. The tables number them as they arrived, in
 * each study apart; here a field gets one place, whenever and however often it came.
 */
public final class ImportedChains {
  private static final Comparator<Source> SOURCE_ORDER =
      Comparator.comparing(Source::ensemble)
          .thenComparing(Source::seed, Comparator.nullsFirst(Comparator.naturalOrder()))
          .thenComparingInt(Source::chain)
          .thenComparingInt(Source::repeat);

  private final List<OpenStudy> studies;
  private final Ensemble ensemble;
  private final KnownFields<Sample> generated = new KnownFields<>();
  private final KnownFields<Arrivals> imported = new KnownFields<>();
  private final List<Arrivals> distinct = new ArrayList<>();
  private final Map<Integer, List<Group>> groups = new HashMap<>();
  private final Map<Sample, Sample> places = new HashMap<>();

  /** One field, and the rows of the tables that are about it. */
  private record Arrivals(KeptField field, List<Sample> stored) {}

  /**
   * A chain that made some of the files.
   *
   * @param repeat tells apart the chains of studies whose files record no seed
   */
  private record Source(String ensemble, Long seed, int chain, int repeat) {}

  private ImportedChains(List<OpenStudy> studies, Ensemble ensemble) {
    this.studies = studies;
    this.ensemble = ensemble;
  }

  /** From each imported field as it is stored to its place. Those that count nowhere are absent. */
  public static Map<Sample, Sample> of(Catalog catalog) throws IOException {
    Map<String, Ensemble> withImports = new HashMap<>();
    for (OpenStudy study : catalog.studies()) {
      Set<Group> groups =
          study.inventory().parts().stream()
              .filter(Part::isOfChains)
              .map(part -> part.shelf().group())
              .collect(toSet());
      study.included().stream()
          .filter(e -> groups.contains(Group.imported(e.id())))
          .forEach(e -> withImports.put(e.id(), e));
    }
    Map<Sample, Sample> places = new HashMap<>();
    for (Ensemble ensemble : withImports.values()) {
      places.putAll(new ImportedChains(catalog.studies(), ensemble).arrange());
    }
    return places;
  }

  private Map<Sample, Sample> arrange() throws IOException {
    for (int study = 0; study < studies.size(); study++) {
      for (Group group : groups(study)) {
        for (KeptField field : fields(study, group)) {
          generated.add(field, sample(study, field.chain(), field.trajectory()));
        }
      }
    }
    for (int study = 0; study < studies.size(); study++) {
      if (studies.get(study).included().stream().anyMatch(e -> e.id().equals(ensemble.id()))) {
        for (KeptField field : fields(study, Group.imported(ensemble.id()))) {
          Sample stored = sample(study, field.chain(), field.trajectory());
          withProvenance(study, field).ifPresent(known -> take(known, stored));
        }
      }
    }
    number();
    places
        .values()
        .removeIf(place -> studies.get(place.study()).excludes(ensemble.id(), place.chain()));
    return places;
  }

  private void take(KeptField field, Sample stored) {
    Optional<Sample> own = ownPlace(field.provenance()).or(() -> generated.find(field));
    if (own.isPresent()) {
      places.put(stored, own.get());
    } else if (field.provenance() == null || field.provenance().thermalised()) {
      imported.find(field).orElseGet(() -> admit(field)).stored().add(stored);
    }
  }

  private Arrivals admit(KeptField field) {
    Arrivals arrivals = new Arrivals(field, new ArrayList<>());
    imported.add(field, arrivals);
    distinct.add(arrivals);
    return arrivals;
  }

  /** A file from a chain that one of the studies has run itself, whether or not it kept it. */
  private Optional<Sample> ownPlace(KeptField.Provenance from) {
    return IntStream.range(0, studies.size())
        .filter(
            study ->
                from != null
                    && from.ensemble().equals(ensemble.id())
                    && studies.get(study).study().seedOrNull().equals(from.seed()))
        .filter(study -> groups(study).stream().anyMatch(group -> group.holds(from.chain())))
        .mapToObj(study -> sample(study, from.chain(), from.trajectory()))
        .findFirst();
  }

  /** The chains count down from -1: first those of other codes' files, then those of our own. */
  private void number() {
    distinct.sort(Comparator.comparing(a -> a.field.path(), FileNames.NATURAL_ORDER));
    List<Arrivals> anonymous = new ArrayList<>();
    Map<Source, Map<Long, Arrivals>> sources = new TreeMap<>(SOURCE_ORDER);
    for (Arrivals arrivals : distinct) {
      KeptField.Provenance from = arrivals.field.provenance();
      if (from == null) {
        anonymous.add(arrivals);
        continue;
      }
      int repeat = 0;
      while (sources
              .computeIfAbsent(
                  new Source(from.ensemble(), from.seed(), from.chain(), repeat),
                  unused -> new HashMap<>())
              .putIfAbsent(from.trajectory(), arrivals)
          != null) {
        repeat++;
      }
    }
    List<Map<Long, Arrivals>> chains = new ArrayList<>(sources.values());
    chains.addAll(0, foreignChains(anonymous).stream().map(ImportedChains::counted).toList());
    for (int i = 0; i < chains.size(); i++) {
      int chain = Group.IMPORTED_CHAIN - i;
      int study =
          chains.get(i).values().stream()
              .mapToInt(a -> a.stored.get(0).study())
              .min()
              .orElseThrow();
      chains
          .get(i)
          .forEach(
              (trajectory, arrivals) ->
                  arrivals.stored.forEach(
                      stored -> places.put(stored, sample(study, chain, trajectory))));
    }
  }

  /**
   * Headers are believed only if they give each file a place of its own, in chains of several
   * files. Otherwise all form one chain, which may lie in several folders: it runs by file name, or
   * from folder to folder if a name repeats.
   */
  private static List<List<Arrivals>> foreignChains(List<Arrivals> byPath) {
    List<Arrivals> line = new ArrayList<>(byPath);
    List<FieldSequence> stated =
        line.stream().map(a -> a.field.sequence()).filter(Objects::nonNull).distinct().toList();
    if (stated.size() == line.size()
        && 2 * stated.stream().map(FieldSequence::chain).distinct().count() <= line.size()) {
      line.sort(Comparator.comparingLong(a -> a.field.sequence().number()));
      return List.copyOf(
          line.stream()
              .collect(groupingBy(a -> a.field.sequence().chain(), TreeMap::new, toList()))
              .values());
    }
    if (line.stream().map(ImportedChains::name).distinct().count() == line.size()) {
      line.sort(Comparator.comparing(ImportedChains::name, FileNames.NATURAL_ORDER));
    }
    return List.of(line);
  }

  private static Map<Long, Arrivals> counted(List<Arrivals> chain) {
    return IntStream.range(0, chain.size()).boxed().collect(toMap(i -> i + 1L, chain::get));
  }

  private static String name(Arrivals arrivals) {
    return arrivals.field.path().substring(arrivals.field.path().lastIndexOf('/') + 1);
  }

  /**
   * Format 1 stored no provenance and took files of any theory, so the file is asked if it is still
   * there. Nothing if it has another sea.
   */
  private Optional<KeptField> withProvenance(int study, KeptField field) {
    if (field.sketch() != null) {
      return Optional.of(field);
    }
    Location path = studies.get(study).folder().location().other(field.path());
    try (FieldFile file = FieldFile.open(path.open().open(""), FieldHints.of(ensemble.theory()))) {
      Optional<FieldOrigin> origin = file.origin();
      return origin.isEmpty()
          ? Optional.of(field)
          : origin
              .filter(o -> SeaKey.of(Theory.parse(o.theory())).equals(SeaKey.of(ensemble.theory())))
              .map(o -> field.from(KeptField.Provenance.of(o)));
    } catch (IOException | FieldFileException gone) {
      return Optional.of(field);
    }
  }

  private List<Group> groups(int study) {
    return groups.computeIfAbsent(
        study,
        s ->
            studies.get(s).stored().groups().stream()
                .filter(group -> group.ensemble().equals(ensemble.id()))
                .toList());
  }

  private List<KeptField> fields(int study, Group group) throws IOException {
    return studies.get(study).folder().fields(group, Pruning.NONE).stream()
        .map(Pruning.Fate::field)
        .toList();
  }

  private Sample sample(int study, int chain, long trajectory) {
    return new Sample(study, ensemble.id(), chain, trajectory);
  }
}
