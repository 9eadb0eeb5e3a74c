package chainmail.driver.run;

import chainmail.driver.catalog.OpenStudy;
import chainmail.driver.plan.Plan;
import chainmail.driver.progress.Progress;
import chainmail.io.store.Damage;
import chainmail.io.store.StoredStudy;
import java.io.IOException;
import java.util.List;

/** Looks at a study's tables before a run adds to them. */
final class StoredRows {
  private StoredRows() {}

  /** Names the damage, and fails if results are lost already, so that no device works in vain. */
  static List<Damage> check(Plan plan, Progress progress) throws IOException {
    if (plan.stored().isEmpty()) {
      return List.of();
    }
    StoredStudy stored = plan.stored().get();
    OpenStudy study =
        OpenStudy.of(new StoredStudy(stored.folder(), stored.run(), plan.study()), List.of());
    Damage.report(study.inventory().damage()).forEach(progress::notice);
    study.requireSamples();
    study.inventory().requireCommits(group -> true); // New commits would take their names.
    return study.inventory().damage();
  }
}
