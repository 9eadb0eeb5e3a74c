package chainmail.io.inventory;

import chainmail.io.store.Damage;
import chainmail.io.store.Group;
import chainmail.io.store.Journal;
import chainmail.io.store.StoredStudy;
import chainmail.io.store.StudyFolder;
import chainmail.io.table.Table;
import chainmail.io.table.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What plain readers would take for the rows of a study's tables. */
record TableFiles(List<String> paths) {
  private static final Pattern PUBLISHED =
      Pattern.compile(
          "((?<plain>runs|prunings)|(?<kind>groups|measured)\\.(?<group>.+\\.(c\\d+|imported))(?<range>(\\.\\d+-\\d+)?))\\.(?<entry>\\d{6,9})\\.parquet");

  /** Listed before the manifests are read, every file of a running study has its manifest. */
  static TableFiles list(StudyFolder folder) throws IOException {
    List<String> paths = new ArrayList<>();
    for (String table :
        Stream.concat(Tables.ALL.stream().map(Table::name), ResultFiles.TABLES.stream()).toList()) {
      String path = StudyFolder.tableFolder(table);
      // Spark passes over names such as .DS_Store, and DuckDB over all that do not end so.
      (folder.storage().isFolder(path) ? folder.storage().list(path) : List.<String>of())
          .stream()
              .filter(name -> !name.matches("[._].*") || name.endsWith(".parquet"))
              .sorted()
              .forEach(name -> paths.add(path + "/" + name));
    }
    return new TableFiles(paths);
  }

  /**
   * A published file whose entry is gone. The rows of that entry's journal are incomplete.
   *
   * @param group null if it is of no known group
   */
  record Orphan(Damage manifest, Group group) {}

  /** The names of published files say which entry wrote them. */
  List<Orphan> orphans(StoredStudy stored, List<Part> parts) throws IOException {
    StudyFolder folder = stored.folder();
    Map<String, Group> groups = new HashMap<>();
    Stream.concat(
            stored.groups().stream(),
            stored.study().allEnsembles().stream().map(e -> Group.imported(e.id())))
        .forEach(group -> groups.put(group.path().replace('/', '.'), group));
    Set<Orphan> orphans = new LinkedHashSet<>();
    for (String path : strangers(parts)) {
      Matcher name = PUBLISHED.matcher(path.substring(path.lastIndexOf('/') + 1));
      if (name.matches()
          && (name.group("group") == null || groups.containsKey(name.group("group")))) {
        Group group = groups.get(name.group("group"));
        String journal =
            group == null
                ? name.group("plain")
                : name.group("kind") + "/" + group.path() + name.group("range").replace('.', '/');
        String manifest =
            folder.journal(journal).path(Integer.parseInt(name.group("entry")), Journal.MANIFEST);
        if (!folder.storage().exists(manifest)) {
          orphans.add(new Orphan(Damage.missing(folder.storage().name(manifest)), group));
        }
      }
    }
    return List.copyOf(orphans);
  }

  List<String> strangers(List<Part> parts) {
    Set<String> known = new HashSet<>(ResultFiles.TABLES.stream().map(ResultFiles::path).toList());
    parts.forEach(part -> part.publishedPath().ifPresent(known::add));
    return paths.stream().filter(path -> !known.contains(path)).toList();
  }
}
