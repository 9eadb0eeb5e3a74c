package chainmail.io.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import chainmail.io.BadInputException;
import chainmail.io.store.Journal.Publication;
import chainmail.io.table.RowReader;
import chainmail.io.table.RowSet;
import chainmail.io.table.Tables;
import chainmail.io.table.Tables.PrunedRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
  @TempDir Path root;

  record Note(String writer) {}

  private Journal<Note> journal() {
    return new Journal<>(Location.of(root).open(), "notes", Note.class);
  }

  /** Entry n holds the row n, and every fourth entry publishes. */
  private Optional<Entry<Note>> append(Optional<Entry<Note>> head, Draft draft) throws IOException {
    int number = Journal.next(head);
    RowSet rows = new RowSet();
    rows.add(Tables.PRUNED, new PrunedRow("s", "e", 0, number));
    Publication publication = number % 4 == 0 ? Publication.NOW : Publication.LATER;
    return journal().commit(head, draft, rows, publication, () -> new Note(draft.id()));
  }

  private Optional<Entry<Note>> append(Optional<Entry<Note>> head) throws IOException {
    return append(head, StudyFolder.at(Location.of(root)).draft());
  }

  private List<Long> published() throws SQLException {
    List<Long> numbers = new ArrayList<>();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        ResultSet rows =
            duck.createStatement()
                .executeQuery(
                    "SELECT trajectory FROM '" + root + "/tables/pruned/*.parquet' ORDER BY 1")) {
      while (rows.next()) {
        numbers.add(rows.getLong(1));
      }
    }
    return numbers;
  }

  @Test
  void racingWritersLeaveEachRowOnce() throws Exception {
    Io.Call<Integer> writer =
        () -> {
          int wins = 0;
          for (var head = journal().head(); Journal.next(head) <= 20; head = journal().head()) {
            wins += append(head).isPresent() ? 1 : 0;
          }
          return wins;
        };
    ExecutorService threads = Executors.newCachedThreadPool();
    List<CompletableFuture<Integer>> writers =
        IntStream.range(0, 3)
            .mapToObj(i -> CompletableFuture.supplyAsync(() -> Io.get(writer), threads))
            .toList();

    assertThat(writers.stream().mapToInt(CompletableFuture::join).sum()).isEqualTo(20);
    threads.shutdown();
    assertThat(published()).isEqualTo(LongStream.rangeClosed(1, 20).boxed().toList());
    assertThat(root.resolve("staging")).isEmptyDirectory();
    try (Stream<Path> files = Files.walk(root)) {
      assertThat(files.filter(file -> file.toString().endsWith(".parquet"))).hasSize(5);
    }
  }

  @Test
  void aSweptDraftIsNeverCommitted() throws IOException {
    StudyFolder folder = StudyFolder.at(Location.of(root));
    Draft draft = folder.draft();
    draft.create("field").close();
    Path usersOwn = Files.createFile(root.resolve("staging/notes.txt"));
    folder.sweep();

    assertThat(append(Optional.empty(), draft)).isEmpty();
    assertThat(journal().head()).isEmpty();
    assertThat(usersOwn).exists();
  }

  @Test
  void aWriterThatOutlivesItsStudyCannotCommitIntoANewOne() throws IOException {
    Optional<Entry<Note>> old = append(Optional.empty());
    Location.of(root).open().delete("notes");
    append(Optional.empty());

    assertThatThrownBy(() -> append(old)).hasMessageContaining("replaced during the run");
  }

  @Test
  void damageToAManifestOrToWaitingRowsIsLoud() throws IOException {
    Optional<Entry<Note>> head = append(append(append(Optional.empty())));
    Path rows = root.resolve("notes/000002/pruned.parquet");
    Files.copy(
        root.resolve("notes/000001/pruned.parquet"), rows, StandardCopyOption.REPLACE_EXISTING);
    assertThatThrownBy(() -> append(head)).hasMessageContaining(rows + " is damaged");

    Path manifest = root.resolve("notes/000003/_manifest.json");
    Files.writeString(manifest, Files.readString(manifest).replace("\"number\":3", "\"number\":2"));
    assertThatThrownBy(() -> journal().head()).hasMessageContaining(manifest + " is damaged");
  }

  @Test
  void rowsOfANewerFormatAreRefused() throws IOException {
    append(Optional.empty());
    String file = Files.readString(root.resolve("notes/000001/pruned.parquet"), ISO_8859_1);
    byte[] newer = file.replaceFirst("(?s)(?<=chainmail\\.format..)1", "2").getBytes(ISO_8859_1);

    assertThatThrownBy(() -> RowReader.read(Tables.PRUNED, newer, row -> {}))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("pruned", "format version 2");
  }

  @Test
  void aNewerFormatIsRefusedByName() throws IOException {
    append(Optional.empty());
    Path manifest = root.resolve("notes/000001/_manifest.json");
    Files.writeString(manifest, Files.readString(manifest).replace("\"format\":2", "\"format\":3"));

    assertThatThrownBy(() -> journal().head())
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(manifest.toString(), "format version 3", "up to version 2");
  }
}
