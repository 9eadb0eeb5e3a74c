package chainmail.io.inventory;

import chainmail.io.store.StudyFolder;
import chainmail.io.table.Table;
import chainmail.io.table.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What plain readers would take for the rows of a study's tables. */
record TableFiles(List<String> paths) {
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

  List<String> strangers(List<Part> parts) {
    Set<String> known = new HashSet<>(ResultFiles.TABLES.stream().map(ResultFiles::path).toList());
    parts.forEach(part -> part.publishedPath().ifPresent(known::add));
    return paths.stream().filter(path -> !known.contains(path)).toList();
  }
}
