package chainmail.driver.cli;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import chainmail.driver.output.Rows;
import chainmail.io.BadInputException;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.store.Checkpoint;
import chainmail.io.store.Pruner;
import chainmail.io.store.StoredStudy;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "prune",
    description = "Deletes kept fields that are not at multiples of N; never checkpoints.")
final class PruneCommand extends Subcommand {
  @Parameters(paramLabel = "DIR", description = "The study's folder.")
  String folder;

  @Option(
      names = "--keep-every",
      paramLabel = "N",
      description = "Fields at multiples of this trajectory stay.")
  Optional<Integer> keepEvery = Optional.empty();

  @Option(names = "--all", description = "Deletes all kept fields, in place of --keep-every.")
  boolean all;

  @Option(names = "--dry-run", description = "Only says what would be deleted.")
  boolean dryRun;

  @Override
  public Integer call() throws IOException {
    if (all == keepEvery.isPresent()) {
      throw new BadInputException("prune: give either --keep-every N or --all");
    }
    if (!all && (keepEvery.get() < 1 || keepEvery.get() == Pruner.NO_FIELD)) {
      throw new BadInputException(
          "--keep-every: must be a number of trajectories, found " + keepEvery.get());
    }
    StoredStudy stored = StoredStudy.open(options().locate(folder));
    Pruner pruner = new Pruner(stored, keepEvery.orElse(Pruner.NO_FIELD));
    Map<String, Long> victims =
        pruner.victims().stream().collect(groupingBy(Pruner.Victim::ensemble, counting()));
    if (!dryRun && !stored.folder().isWritable()) {
      throw new BadInputException(folder + " is read-only; nothing was deleted");
    }
    if (!dryRun) {
      pruner.delete();
    }
    Rows rows = Rows.withColumns("ensemble", "kept", dryRun ? "to_delete" : "deleted", "bytes");
    for (Ensemble ensemble : stored.study().allEnsembles()) {
      long count = victims.getOrDefault(ensemble.id(), 0L);
      rows.add(
          ensemble.id(),
          pruner.kept(ensemble.id()),
          count,
          count * Checkpoint.fieldBytes(ensemble.theory()));
    }
    print(rows);
    return ExitStatus.DONE;
  }
}
