package chainmail.driver.cli;

import chainmail.driver.catalog.Catalog;
import chainmail.driver.catalog.OpenStudy;
import chainmail.io.store.Damage;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;

/**
 * A command that reads the tables of studies. It names their damage, and then ends with status 1.
 */
abstract class ReadingCommand extends Subcommand {
  private static final int DAMAGE_SHOWN = 20;

  abstract List<String> folders();

  abstract void read(Catalog catalog) throws IOException;

  @Override
  boolean takesSettings() {
    return true;
  }

  @Override
  public final Integer call() throws IOException {
    Catalog catalog = options().catalog(folders());
    logDamage(catalog.damage(), log());
    for (OpenStudy study : catalog.studies()) {
      study
          .excluded()
          .forEach(
              (ensemble, left) ->
                  log().println("Left out by analysis.exclude: " + left + " of " + ensemble));
    }
    read(catalog);
    return ExitStatus.of(false, catalog.damage().size());
  }

  static void logDamage(List<Damage> damage, PrintWriter log) {
    damage.stream().limit(DAMAGE_SHOWN).forEach(log::println);
    if (!damage.isEmpty()) {
      log.println(
          "'chainmail verify' lists all damage. Move foreign files out of the study, and restore the others from a backup or leave their chains out with analysis.exclude.");
    }
  }
}
