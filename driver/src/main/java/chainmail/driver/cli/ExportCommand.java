package chainmail.driver.cli;

import chainmail.driver.analysis.Pyerrors;
import chainmail.driver.analysis.Studies;
import chainmail.driver.catalog.Catalog;
import chainmail.driver.output.Rows;
import chainmail.io.BadInputException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Writes the histories after the cut for pyerrors.")
final class ExportCommand extends ReadingCommand {
  @Parameters(arity = "1..*", paramLabel = "DIR", description = "The studies' folders.")
  List<String> folders;

  @Option(
      names = "--pyerrors",
      required = true,
      paramLabel = "FILE",
      description =
          "The local file to write. Like pyerrors, this completes its ending to .json.gz.")
  String name;

  @Override
  List<String> folders() {
    return folders;
  }

  @Override
  void read(Catalog catalog) throws IOException {
    Path file =
        Path.of(name.endsWith(".gz") ? name : name.replaceFirst("\\.json$", "") + ".json.gz")
            .toAbsolutePath();
    if (!Files.isDirectory(file.getParent()) || Files.isDirectory(file)) {
      throw new BadInputException("--pyerrors " + file + ": not a file in an existing folder");
    }
    catalog.requireAnalysable();
    Path draft = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
    Pyerrors.Written summary;
    try (OutputStream out = Files.newOutputStream(draft);
        var spark = options().spark().context()) {
      summary = Pyerrors.write(new Studies(spark, catalog), out);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    summary.refusals().forEach((id, why) -> log().println(id + " is left out: " + why));
    if (summary.shortChains() > 0) {
      log().println(summary.shortChains() + " histories have under 5 samples, and are left out.");
    }
    print(Rows.withColumns("file", "observables").add(file.toString(), summary.observables()));
  }
}
