package chainmail.io.ensemble;

import chainmail.io.config.JsonObject;
import chainmail.io.config.Section;
import java.io.Serializable;

/**
 * Which fields an ensemble keeps: {@code save_every}, and what was made of {@code auto}.
 *
 * @param every fields are kept at multiples of this; 0 keeps none
 * @param chains only chains below this number keep any
 */
public record Keeping(Rule rule, int every, int chains) implements Serializable {
  public static final int ALL_CHAINS = Integer.MAX_VALUE;

  static final Keeping INHERITED = new Keeping(Rule.INHERITED, 0, ALL_CHAINS);

  /** Who chose. */
  public enum Rule {
    /** The file gives a number. */
    STATED,
    /** The file says auto, so each run's plan chooses. */
    AUTO,
    /** The file says nothing, so each run's plan chooses. */
    DEFAULT,
    /** The file says nothing, and the study was begun in format 1, where that meant 0. */
    INHERITED
  }

  /** If so, only thermalised fields are kept. */
  public boolean isAutomatic() {
    return rule == Rule.AUTO || rule == Rule.DEFAULT;
  }

  public Keeping choose(int newEvery, int newChains) {
    return new Keeping(rule, newEvery, newChains);
  }

  /** From a study file. */
  static Keeping read(Section keys) {
    if (!keys.has("save_every") || keys.is("save_every", "auto")) {
      return new Keeping(keys.has("save_every") ? Rule.AUTO : Rule.DEFAULT, 0, ALL_CHAINS);
    }
    return new Keeping(Rule.STATED, keys.count("save_every", 0, Limits.TRAJECTORIES), ALL_CHAINS);
  }

  /** From a stored study, which in format 1 has the number alone. */
  static Keeping readStored(Section keys) {
    int every = keys.count("save_every", 0, Integer.MAX_VALUE);
    return new Keeping(
        keys.choice("save_rule", every == 0 ? Rule.INHERITED : Rule.STATED),
        every,
        keys.count("save_chains", 0, ALL_CHAINS, ALL_CHAINS));
  }

  void store(JsonObject json) {
    json.put("save_every", every).put("save_rule", rule).put("save_chains", chains);
  }
}
