package chainmail.io.ensemble;

import chainmail.io.BadInputException;
import chainmail.io.config.JsonObject;
import chainmail.io.config.Section;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * An entry of {@code analysis.exclude}. It belongs to the study and not to an ensemble, since it
 * must also reach the points that the file no longer lists.
 *
 * @param chains empty for all of them; imported chains have negative numbers
 */
public record Exclusion(Where where, List<Integer> chains) implements Serializable {
  static final String KEY = "exclude";

  public Exclusion {
    chains = List.copyOf(chains);
  }

  /** Reads the key {@code exclude} of a section, and no other. */
  static List<Exclusion> readAll(Section analysis) {
    List<Exclusion> exclusions = new ArrayList<>();
    for (Section keys : analysis.sections(KEY, Limits.OVERRIDES)) {
      Where where = Where.read(keys);
      List<Integer> chains =
          keys.counts(
              "chains", -Limits.CHAINS_PER_ENSEMBLE, Limits.CHAINS_PER_ENSEMBLE - 1, List.of());
      if (chains.isEmpty() && keys.has("chains")) {
        keys.refuse("chains", "is empty; leave it out to exclude whole ensembles");
      } else if (chains.isEmpty() && where.conditions().isEmpty()) {
        keys.refuse("where", "is required, or chains");
      }
      keys.refuseUnknownKeys();
      exclusions.add(new Exclusion(where, chains));
    }
    return exclusions;
  }

  /**
   * Refuses an entry that would leave out nothing, since the bad data would then stay in.
   *
   * @param storedChains of an ensemble, by its id; more than it states if that count was lowered
   */
  public void requireMatch(List<Ensemble> ensembles, ToIntFunction<String> storedChains) {
    int most =
        ensembles.stream()
            .filter(e -> where.matches(e.values()))
            .mapToInt(
                e -> chains.isEmpty() ? 0 : Math.max(e.chains(), storedChains.applyAsInt(e.id())))
            .max()
            .orElseThrow(
                () ->
                    new BadInputException(
                        "analysis.exclude: " + where.json() + " matches no ensemble"));
    for (int chain : chains) {
      if (chain >= most) {
        throw new BadInputException(
            "analysis.exclude: there is no chain %s; chains count from 0 to %s"
                .formatted(chain, most - 1));
      }
    }
  }

  JsonObject json() {
    JsonObject json = new JsonObject().put("where", where.json());
    return chains.isEmpty() ? json : json.putList("chains", chains, String::valueOf);
  }
}
