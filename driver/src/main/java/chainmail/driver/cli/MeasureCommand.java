package chainmail.driver.cli;

import chainmail.driver.output.Rows;
import chainmail.driver.run.MeasureRun;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "measure",
    description = "Takes the measurements that kept fields, or files from other codes, still lack.")
final class MeasureCommand extends StudyCommand {
  @Option(
      names = "--fields",
      arity = "1..*",
      paramLabel = "FILE",
      description = "Gauge files, folders of them, or globs, in place of the kept fields.")
  List<String> fields = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    MeasureRun.Result result = MeasureRun.run(request(), fields);
    Rows rows = Rows.withColumns("ensemble", "measurement", "measured", "failed");
    result.counts().forEach(c -> rows.add(c.ensemble(), c.measurement(), c.measured(), c.failed()));
    print(rows);
    result.refusals().forEach(refusal -> log().println("Refused " + refusal));
    if (result.stopped()) {
      log().println("Stopped at a commit with work left. The same command goes on from there.");
    }
    long failed = result.counts().stream().mapToLong(MeasureRun.Count::failed).sum();
    return ExitStatus.of(
        result.stopped(), failed + result.refusals().size() + result.damage().size());
  }
}
