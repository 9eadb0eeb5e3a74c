package chainmail.driver.run;

import chainmail.driver.catalog.OpenStudy;
import chainmail.io.inventory.ResultFiles;
import chainmail.io.store.StoredStudy;
import java.io.IOException;
import java.util.List;

/** Keeps plain readers from taking the results of {@code analyze} for those of a grown study. */
record StoredResults(StoredStudy stored) {
  /** Before the first new row, since a kill leaves no time afterwards. */
  void delete() throws IOException {
    new ResultFiles(stored.folder()).delete();
    stored.folder().storage().delete(ResultFiles.REPORT);
  }

  /** At the end, for new settings and for an analysis that ran meanwhile. */
  void deleteIfStale() throws IOException {
    if (new ResultFiles(stored.folder()).exist()
        && OpenStudy.of(stored, List.of()).currentResults().isEmpty()) {
      delete();
    }
  }
}
