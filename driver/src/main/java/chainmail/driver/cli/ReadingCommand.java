package chainmail.driver.cli;

import chainmail.driver.catalog.Catalog;
import chainmail.driver.catalog.OpenStudy;
import chainmail.io.store.Damage;
import java.io.IOException;
import java.util.List;

/**
 * A command that reads the tables of studies. It names their damage, and then ends with status 1.
 */
abstract class ReadingCommand extends Subcommand {

  abstract List<String> folders();

  abstract void read(Catalog catalog) throws IOException;

  @Override
  boolean takesSettings() {
    return true;
  }

  @Override
  public final Integer call() throws IOException {
    Catalog catalog = options().catalog(folders());
    Damage.report(catalog.damage()).forEach(log()::println);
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
}
