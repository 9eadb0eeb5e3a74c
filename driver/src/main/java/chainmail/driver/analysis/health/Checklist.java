package chainmail.driver.analysis.health;

import java.io.Serializable;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;

/** Collects the verdicts on one ensemble. A check that nothing has answered is not checked. */
public final class Checklist implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Verdict UNANSWERED = Verdict.notChecked("there is nothing to check");

  private final EnumMap<Check, Verdict> verdicts = new EnumMap<>(Check.class);

  public void add(Check check, Verdict verdict) {
    verdicts.merge(check, verdict, Verdict::and);
  }

  public void addAll(Checklist other) {
    other.verdicts.forEach(this::add);
  }

  /** Says why a check did not run, unless it has. */
  public void otherwise(Check check, String why) {
    verdicts.putIfAbsent(check, Verdict.notChecked(why));
  }

  public Verdict get(Check check) {
    return verdicts.getOrDefault(check, UNANSWERED);
  }

  /** One for every check. */
  public List<CheckRow> rows(String study, String ensemble) {
    return Arrays.stream(Check.values())
        .map(
            c ->
                new CheckRow(study, ensemble, c.label(), get(c).status().label(), get(c).message()))
        .toList();
  }
}
