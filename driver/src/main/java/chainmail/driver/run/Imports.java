package chainmail.driver.run;

import static java.util.stream.Collectors.toMap;

import chainmail.driver.plan.RunSpec;
import chainmail.driver.plan.Shares;
import chainmail.driver.spark.Cluster;
import chainmail.driver.task.Starts;
import chainmail.driver.task.TaskResources;
import chainmail.io.BadInputException;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.field.GaugeField;
import chainmail.io.field.Plaquettes;
import chainmail.io.gaugefile.FieldFile;
import chainmail.io.gaugefile.FieldFileException;
import chainmail.io.gaugefile.FieldOrigin;
import chainmail.io.gaugefile.Ildg;
import chainmail.io.store.Entry;
import chainmail.io.store.Group;
import chainmail.io.store.Journal;
import chainmail.io.store.KeptField;
import chainmail.io.store.Location;
import chainmail.io.store.Segment;
import chainmail.io.store.StoredStudy;
import chainmail.io.study.Theory;
import chainmail.io.table.RowSet;
import chainmail.io.table.Tables;
import chainmail.io.table.Tables.ChainRow;
import chainmail.io.table.Tables.FieldRow;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Files from other codes. They stay where they are, are known by the checksum of their links, and
 * form one chain of the ensemble that they fit. A bad file is refused without holding up the rest.
 */
final class Imports {
  private final List<Candidate> candidates = new ArrayList<>();
  private final List<Verified> verified = new ArrayList<>();
  private final List<String> refusals = new ArrayList<>();

  private record Candidate(Location file, String ensemble, Theory theory) implements Serializable {}

  /** A file that was read to its end; {@code refusal} is empty if it is sound. */
  private record Verified(
      String path, String ensemble, String checksum, double plaquette, String refusal)
      implements Serializable {}

  private Imports() {}

  /** Reads only headers, and needs no Spark. */
  static Imports find(List<String> names, List<Ensemble> ensembles, Location out)
      throws IOException {
    Imports imports = new Imports();
    List<Location> files = new ArrayList<>();
    for (String name : names) {
      List<Location> found = FileNames.expand(out.other(name));
      if (found.isEmpty()) {
        imports.refusals.add(name + ": no such file");
      }
      files.addAll(found);
    }
    files.sort(Comparator.comparing(Location::address, FileNames.NATURAL_ORDER));
    List<List<Ensemble>> byShape =
        Shares.byKey(
            ensembles,
            e ->
                List.of(
                    e.theory().colours(),
                    e.theory().storedExtents(),
                    e.theory().boundary().time()));
    for (Location file : files) {
      try {
        imports.candidates.add(assign(file, byShape));
      } catch (FieldFileException e) {
        imports.refusals.add(e.getMessage());
      }
    }
    imports.requireSome(imports.candidates);
    return imports;
  }

  /** The only ensemble of the file's shape, or else the one that the file itself names. */
  private static Candidate assign(Location file, List<List<Ensemble>> byShape) {
    List<Ensemble> fitting = new ArrayList<>();
    List<FieldFileException> misfits = new ArrayList<>();
    Optional<String> named = Optional.empty();
    for (List<Ensemble> alike : byShape) {
      try (FieldFile header = Starts.open(file, alike.get(0).theory())) {
        header.requireShape(alike.get(0).theory());
        named = header.origin().map(FieldOrigin::ensemble);
        fitting.addAll(alike);
      } catch (FieldFileException e) {
        misfits.add(e);
      }
    }
    if (fitting.isEmpty()) {
      throw misfits.get(0);
    }
    for (Ensemble ensemble : fitting) {
      if (fitting.size() == 1 || named.equals(Optional.of(ensemble.id()))) {
        return new Candidate(file, ensemble.id(), ensemble.theory());
      }
    }
    throw new FieldFileException(
        file.address(),
        "fits " + fitting.size() + " ensembles of the study; narrow its scan to one");
  }

  /** Reads the links, on the executors. */
  void verify(RunContext context, RunSpec spec) {
    Cluster cluster = context.cluster();
    if (candidates.isEmpty()) {
      return;
    }
    var shares = Shares.balance(candidates, cluster.tasksAtOnce(), file -> 0, file -> 1);
    for (Verified file :
        cluster.once(spec, shares, Imports::readAll).stream().flatMap(List::stream).toList()) {
      if (file.refusal().isEmpty()) {
        verified.add(file);
      } else {
        refusals.add(file.refusal());
      }
    }
    if (context.signalled()) {
      throw new Cluster.Stopped();
    }
    requireSome(verified);
  }

  private static List<Verified> readAll(TaskResources resources, List<Candidate> files) {
    int atOnce =
        files.stream().mapToInt(file -> resources.hostCapacity(file.theory())).min().orElseThrow();
    List<Verified> read = new ArrayList<>();
    for (List<Candidate> part :
        Shares.split(files, Math.min(atOnce, Runtime.getRuntime().availableProcessors()))) {
      if (resources.driver().wantsEnd()) {
        break;
      }
      read.addAll(part.parallelStream().map(Imports::read).toList());
    }
    return read;
  }

  private static Verified read(Candidate candidate) {
    String path = candidate.file().address();
    Theory theory = candidate.theory();
    try (FieldFile file = Starts.open(candidate.file(), theory)) {
      GaugeField links = file.load(theory);
      double plaquette = Plaquettes.of(links).mean(theory.boundary().time());
      return new Verified(path, candidate.ensemble(), Ildg.checksum(links), plaquette, "");
    } catch (FieldFileException e) {
      return new Verified(path, candidate.ensemble(), "", 0, e.getMessage());
    }
  }

  private void requireSome(List<?> good) {
    if (good.isEmpty() && !refusals.isEmpty()) {
      throw new BadInputException(String.join(System.lineSeparator(), refusals));
    }
  }

  List<String> refusals() {
    return refusals;
  }

  /** Appends the new files to their chains. Returns the present path of every file, by checksum. */
  Map<String, String> commit(StoredStudy stored) throws IOException {
    for (List<Verified> files : Shares.byKey(verified, Verified::ensemble)) {
      boolean appended;
      do {
        appended = append(stored, files);
      } while (!appended);
    }
    return verified.stream()
        .collect(toMap(Verified::checksum, Verified::path, (first, copy) -> first));
  }

  private static boolean append(StoredStudy stored, List<Verified> files) throws IOException {
    String ensemble = files.get(0).ensemble();
    int chain = Group.IMPORTED_CHAIN;
    Journal<Segment> journal = stored.folder().segments(Group.imported(ensemble));
    Optional<Entry<Segment>> head = stored.folder().recover(Group.imported(ensemble));
    Set<String> known = new HashSet<>();
    for (int number = 1; number < Journal.next(head); number++) {
      journal.read(number).content().fields().forEach(field -> known.add(field.checksum()));
    }
    RowSet rows = new RowSet();
    List<KeptField> fields = new ArrayList<>();
    for (Verified file : files) {
      if (known.add(file.checksum())) {
        fields.add(new KeptField(chain, known.size(), file.path(), file.checksum()));
        rows.add(
            Tables.FIELDS,
            new FieldRow(
                stored.id(),
                ensemble,
                chain,
                known.size(),
                file.path(),
                file.checksum(),
                file.plaquette()));
      }
    }
    if (head.isEmpty()) {
      rows.add(
          Tables.CHAINS,
          new ChainRow(stored.id(), ensemble, chain, "imported", null, null, null, null, null));
    }
    var history = new Segment.History(0, 0, 0, 0, known.size(), Map.of());
    Segment segment = new Segment(List.of(), Segment.Links.NONE, fields, Map.of(), history);
    return fields.isEmpty() || journal.commit(head, rows, segment).isPresent();
  }
}
