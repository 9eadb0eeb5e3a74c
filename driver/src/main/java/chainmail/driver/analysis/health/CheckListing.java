package chainmail.driver.analysis.health;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import chainmail.driver.analysis.health.Verdict.Status;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** The checks for a terminal: their counts, all that could not run, and last all that failed. */
public final class CheckListing {
  private CheckListing() {}

  public static List<String> lines(List<CheckRow> checks) {
    List<CheckRow> unchecked = checks.stream().filter(row -> row.is(Status.NOT_CHECKED)).toList();
    List<CheckRow> failed = checks.stream().filter(row -> row.is(Status.FAILED)).toList();
    long ensembles = checks.stream().map(CheckRow::ensemble).distinct().count();
    List<String> lines = new ArrayList<>();
    lines.add(
        "Health checks: %s passed, %s not checked, %s failed."
            .formatted(
                checks.size() - unchecked.size() - failed.size(), unchecked.size(), failed.size()));
    if (!unchecked.isEmpty()) {
      lines.add("Not checked:");
    }
    unchecked.stream()
        .collect(
            groupingBy(
                row -> row.name() + ": " + row.message(),
                LinkedHashMap::new,
                mapping(CheckRow::ensemble, toList())))
        .forEach(
            (why, ids) ->
                lines.add(
                    "  "
                        + why
                        + (ids.size() < ensembles ? " (" + String.join(", ", ids) + ")" : "")));
    if (!failed.isEmpty()) {
      lines.add("Failed:");
    }
    failed.forEach(
        row -> lines.add("  " + row.ensemble() + ": " + row.name() + ": " + row.message()));
    return lines;
  }
}
