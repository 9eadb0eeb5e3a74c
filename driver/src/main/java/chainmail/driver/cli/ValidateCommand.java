package chainmail.driver.cli;

import chainmail.driver.output.Format;
import chainmail.driver.output.Rows;
import chainmail.executor.Devices;
import chainmail.executor.device.Device;
import chainmail.executor.validation.Comparison;
import chainmail.executor.validation.ReferenceCase;
import chainmail.io.BadInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** An acceptance test: numbers of other codes, computed on this machine's device. */
@Command(name = "validate", description = "Computes reference cases on this device.")
final class ValidateCommand extends Subcommand {
  @Parameters(
      paramLabel = "CASE.json",
      arity = "0..*",
      description = "Exact or statistical cases (default: the exact cases in conf/validation).")
  List<Path> files = new ArrayList<>();

  @Override
  public Integer call() {
    Path shipped = Path.of(System.getProperty("chainmail.home", ""), "conf", "validation");
    List<ReferenceCase> cases =
        files.isEmpty()
            ? ReferenceCase.exactUnder(shipped)
            : files.stream().map(ReferenceCase::read).toList();
    if (cases.isEmpty()) {
      throw new BadInputException("there are no exact cases in " + shipped);
    }
    List<Map<String, Object>> rows = new ArrayList<>();
    long failed = 0;
    try (Device device = Devices.open(options().device, 0)) {
      progress("Device: " + device.name());
      for (ReferenceCase reference : cases) {
        List<Comparison> results =
            reference.check(device, line -> progress(reference.id() + ": " + line));
        results.forEach(result -> rows.add(row(reference, result)));
        long passed = results.stream().filter(Comparison::passed).count();
        failed += results.size() - passed;
        progress(reference.id() + ": " + passed + " of " + results.size() + " passed");
      }
    }
    print(withKeysInTheMiddle(rows));
    progress(
        failed == 0
            ? "All " + rows.size() + " entries passed."
            : failed + " of " + rows.size() + " entries failed.");
    return failed == 0 ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private void progress(String line) {
    log().println(line);
    log().flush();
  }

  /** A table is for the eye, and has the entry's keys in one column. */
  private Map<String, Object> row(ReferenceCase reference, Comparison result) {
    Map<String, Object> row = new LinkedHashMap<>();
    row.putAll(options().format == Format.TABLE ? Map.of("keys", result.keys()) : result.keys());
    row.put("case", reference.id());
    row.put("observable", result.observable());
    row.put("expected", result.expected());
    row.put("computed", cell(result.computed()));
    if (reference.kind() == ReferenceCase.Kind.STATISTICAL) {
      row.put("reference_error", cell(result.referenceError()));
      row.put("error", cell(result.error()));
    }
    row.put("passed", result.passed());
    row.put("reason", result.reason().orElse(null));
    return row;
  }

  private static Double cell(OptionalDouble number) {
    return number.isPresent() ? number.getAsDouble() : null;
  }

  private static Rows withKeysInTheMiddle(List<Map<String, Object>> rows) {
    List<String> last =
        List.of("expected", "reference_error", "computed", "error", "passed", "reason");
    Set<String> used = new LinkedHashSet<>(List.of("case", "observable"));
    rows.forEach(row -> used.addAll(row.keySet()));
    List<String> columns = used.stream().sorted(Comparator.comparingInt(last::indexOf)).toList();
    return new Rows(
        columns, rows.stream().map(row -> columns.stream().map(row::get).toList()).toList());
  }
}
