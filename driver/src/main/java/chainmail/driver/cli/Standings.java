package chainmail.driver.cli;

import chainmail.driver.plan.Plan;
import chainmail.driver.plan.Standing;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.study.Update;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** What the commands that report on ensembles share. */
final class Standings {
  private static final int FAILURES_SHOWN = 10;

  private Standings() {}

  /** Null for the heat bath, and before tuning. */
  static Integer steps(Ensemble ensemble) {
    Update update = ensemble.update();
    return update.algorithm() == Update.Algorithm.HEATBATH || Plan.needsTuning(ensemble)
        ? null
        : update.steps();
  }

  static Double orNull(OptionalDouble number) {
    return number.isPresent() ? number.getAsDouble() : null;
  }

  /** Names the failed chains, and returns how many there are. */
  static int logFailures(List<Standing> standings, PrintWriter log) {
    List<String> lines = new ArrayList<>();
    for (Standing standing : standings) {
      standing
          .failures()
          .forEach(
              (chain, failure) ->
                  lines.add(
                      "Chain %s of %s failed at trajectory %s: %s"
                          .formatted(
                              chain,
                              standing.ensemble().id(),
                              failure.trajectory(),
                              failure.cause())));
    }
    lines.stream().limit(FAILURES_SHOWN).forEach(log::println);
    if (!lines.isEmpty()) {
      log.println(
          "Failed chains: "
              + lines.size()
              + ". The table 'failures' has the causes; 'run --retry-failed' takes them up again.");
    }
    return lines.size();
  }
}
