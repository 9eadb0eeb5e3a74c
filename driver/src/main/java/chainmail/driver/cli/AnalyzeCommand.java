package chainmail.driver.cli;

import chainmail.driver.analysis.Analyzer;
import chainmail.driver.analysis.EstimateRow;
import chainmail.driver.analysis.Results;
import chainmail.driver.analysis.Studies;
import chainmail.driver.analysis.health.CheckListing;
import chainmail.driver.analysis.health.CheckRow;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "analyze",
    aliases = "analyse",
    description = "Writes and prints the table estimates: means, derived quantities and errors.")
final class AnalyzeCommand extends Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "DIR",
      description =
          "The studies' folders. Equal ensembles are pooled; the table goes to the first.")
  List<String> folders;

  @Override
  public Integer call() throws IOException {
    List<Studies.Source> sources = options().catalog(folders).sources();
    Results results;
    try (var spark = options().spark().context()) {
      results = Analyzer.analyse(new Studies(spark, sources));
    }
    List<EstimateRow> estimates = results.estimates();
    Analyzer.store(estimates, sources.get(0).folder());
    if (options().format == Format.TABLE) {
      printForTheEye(results.headlines(), estimates.size());
    } else {
      print(rows(estimates, IntStream.range(0, EstimateRow.TABLE.columns().size())));
    }
    logHealth(results.checks(), log());
    return ExitStatus.DONE;
  }

  static void logHealth(List<CheckRow> checks, PrintWriter log) {
    log.println();
    CheckListing.lines(checks).forEach(log::println);
  }

  /** Without the column {@code study} and empty columns. */
  private void printForTheEye(List<EstimateRow> shown, int all) {
    print(
        rows(
            shown,
            IntStream.range(1, EstimateRow.TABLE.columns().size())
                .filter(
                    c -> shown.stream().anyMatch(row -> EstimateRow.TABLE.cell(row, c) != null))));
    if (shown.size() < all) {
      log()
          .println(
              (all - shown.size())
                  + " more rows depend on t, r or flow_time; sql and --format csv show them.");
    }
  }

  private static Rows rows(List<EstimateRow> estimates, IntStream columns) {
    List<Integer> chosen = columns.boxed().toList();
    return new Rows(
        chosen.stream().map(c -> EstimateRow.TABLE.columns().get(c).name()).toList(),
        estimates.stream()
            .map(row -> chosen.stream().map(c -> EstimateRow.TABLE.cell(row, c)).toList())
            .toList());
  }
}
