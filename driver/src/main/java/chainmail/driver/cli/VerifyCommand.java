package chainmail.driver.cli;

import chainmail.driver.output.Rows;
import chainmail.io.config.Spelling;
import chainmail.io.inventory.Audit;
import chainmail.io.store.Damage;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description = "Checks every manifest, table, checkpoint and kept field of a study.")
final class VerifyCommand extends Subcommand {
  @Parameters(paramLabel = "DIR", description = "The study's folder.")
  String folder;

  @Override
  public Integer call() throws IOException {
    List<Damage> damage = Audit.of(options().locate(folder));
    Rows rows = Rows.withColumns("file", "problem", "cause");
    damage.forEach(found -> rows.add(found.file(), Spelling.of(found.kind()), found.cause()));
    print(rows);
    log()
        .println(
            damage.isEmpty()
                ? "Every file is as it was committed."
                : damage.size() + " files are damaged, missing or foreign.");
    return ExitStatus.of(false, damage.size());
  }
}
