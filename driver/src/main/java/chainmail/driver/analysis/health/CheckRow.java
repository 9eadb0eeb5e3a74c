package chainmail.driver.analysis.health;

import chainmail.io.table.Table;
import java.io.Serializable;

/** One row of {@code checks}: the {@link Verdict} of one {@link Check} on one ensemble. */
public record CheckRow(String study, String ensemble, String name, String status, String message)
    implements Serializable {

  public static final Table<CheckRow> TABLE = new Table<>("checks", CheckRow.class);

  public boolean is(Verdict.Status wanted) {
    return status.equals(wanted.label());
  }
}
