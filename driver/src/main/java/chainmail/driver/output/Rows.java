package chainmail.driver.output;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A command's result. A cell is null, a number, a boolean, a list or map of cells, or else shown as
 * its text.
 */
public record Rows(List<String> columns, List<List<Object>> cells) {
  /** No rows yet. */
  public static Rows withColumns(String... columns) {
    return new Rows(List.of(columns), new ArrayList<>());
  }

  public Rows add(Object... row) {
    if (row.length != columns.size()) {
      throw new IllegalArgumentException(row.length + " cells for the columns " + columns);
    }
    cells.add(Arrays.asList(row));
    return this;
  }
}
