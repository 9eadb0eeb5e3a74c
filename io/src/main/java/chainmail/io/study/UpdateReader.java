package chainmail.io.study;

import chainmail.io.config.JsonObject;
import chainmail.io.config.Section;
import chainmail.io.study.Update.Algorithm;
import chainmail.io.study.Update.Integrator;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Reads an {@code update}, and writes it back with every default spelt out. */
public final class UpdateReader {
  private static final int DEFAULT_STEPS = 10;
  private static final int MOST_STEPS = 100_000;

  private UpdateReader() {}

  static Update read(Section keys, Theory theory) {
    return readExact(keys, theory, DEFAULT_STEPS);
  }

  /** What has been stored must open, so this does not ask whether the update is exact. */
  public static Update readStored(Section keys, Theory theory) {
    return read(keys, keys.section("solver"), theory, DEFAULT_STEPS);
  }

  /** Only a study has pilot chains, so only there is {@code auto} the default. */
  public static Update readTuned(Section keys, Theory theory) {
    return readExact(keys, theory, keys.is("algorithm", "heatbath") ? DEFAULT_STEPS : Update.AUTO);
  }

  private static Update readExact(Section keys, Theory theory, int defaultSteps) {
    Section solverKeys = keys.section("solver");
    Update update = read(keys, solverKeys, theory, defaultSteps);
    if (!keys.isSound("monomials") || theory.fermions().isEmpty()) {
      return update;
    }
    double loosest = Exactness.loosestError(update, theory);
    if (update.solver().actionTolerance() > loosest) {
      solverKeys.refuse(
          "action_tolerance",
          String.format(
              Locale.ROOT,
              "must be at most %.0e on %s, or the error of dH biases the accept step and changes the"
                  + " distribution; force_tolerance may be loose",
              loosest,
              theory.lattice()));
    }
    for (Monomial monomial : update.monomials()) {
      if (Exactness.roundingError(monomial) > loosest) {
        keys.refuse(
            keys.has("monomials") ? "monomials" : "rational_range",
            "the range [%s, %s] is too wide for an exact update in double precision; narrow it"
                .formatted(monomial.range().lowest(), monomial.range().highest()));
      }
    }
    return update;
  }

  private static Update read(Section keys, Section solverKeys, Theory theory, int defaultSteps) {
    Algorithm algorithm = keys.choice("algorithm", Algorithm.HMC);
    if (algorithm == Algorithm.HEATBATH) {
      checkHeatBath(keys, theory);
    }
    List<Monomial> monomials = new MonomialReader(keys, theory).read();
    return new Update(
        algorithm,
        keys.positive("length", 1),
        keys.choice("integrator", Integrator.OMELYAN2),
        keys.is("steps", "auto") ? Update.AUTO : keys.count("steps", 1, MOST_STEPS, defaultSteps),
        levelSteps(keys, monomials),
        keys.count("gauge_steps", 1, MOST_STEPS, 2),
        solver(solverKeys),
        monomials,
        keys.count("overrelaxation", 0, MOST_STEPS, 4));
  }

  public static JsonObject json(Update update) {
    SolverSettings solver = update.solver();
    JsonObject json =
        new JsonObject()
            .put("algorithm", update.algorithm())
            .put("length", update.length())
            .put("integrator", update.integrator())
            .putList("level_steps", update.levelSteps(), String::valueOf)
            .put("gauge_steps", update.gaugeSteps())
            .put("overrelaxation", update.overrelaxation())
            .putObjects("monomials", update.monomials().stream().map(MonomialReader::json).toList())
            .put(
                "solver",
                new JsonObject()
                    .put("force_tolerance", solver.forceTolerance())
                    .put("action_tolerance", solver.actionTolerance())
                    .put("max_iterations", solver.maxIterations())
                    .put("precision", solver.precision()));
    return update.steps() == Update.AUTO
        ? json.put("steps", "auto")
        : json.put("steps", update.steps());
  }

  private static SolverSettings solver(Section keys) {
    SolverSettings fallback = SolverSettings.DEFAULT;
    return new SolverSettings(
        tolerance(keys, "force_tolerance", fallback.forceTolerance()),
        tolerance(keys, "action_tolerance", fallback.actionTolerance()),
        keys.count("max_iterations", 1, Integer.MAX_VALUE, fallback.maxIterations()),
        keys.choice("precision", fallback.precision()));
  }

  private static double tolerance(Section keys, String key, double fallback) {
    double tolerance = keys.positive(key, fallback);
    if (tolerance >= 1) {
      keys.refuse(key, "is a relative residual, and must be below 1");
    }
    return tolerance;
  }

  private static List<Integer> levelSteps(Section keys, List<Monomial> monomials) {
    int finest = monomials.stream().mapToInt(Monomial::level).max().orElse(0);
    if (!monomials.isEmpty()
        && monomials.stream().map(Monomial::level).distinct().count() <= finest) {
      keys.refuse("monomials", "every level from 0 to " + finest + " needs a monomial");
    }
    List<Integer> steps = keys.counts("level_steps", 1, MOST_STEPS, Collections.nCopies(finest, 1));
    if (steps.size() != finest) {
      keys.refuse(
          "level_steps",
          "needs one count for each fermion level after level 0: %s here, found %s"
              .formatted(finest, steps.size()));
    }
    return steps;
  }

  /** The heat bath needs an action that is linear in each link. */
  private static void checkHeatBath(Section keys, Theory theory) {
    boolean rectangles = theory.gauge().c1() != 0;
    if (theory.fermions().stream().anyMatch(fermion -> fermion.flavours() > 0)) {
      keys.refuse("algorithm", "heatbath cannot update a theory with dynamical fermions; use hmc");
    } else if (theory.gauge().c2() != 0) {
      keys.refuse("algorithm", "heatbath cannot update parallelograms; use hmc");
    } else if (rectangles && theory.boundary().time().fixesUpperEnd()) {
      keys.refuse(
          "algorithm",
          "heatbath cannot update rectangles at an SF end, whose doubled plaquette is quadratic in"
              + " the link; use hmc");
    } else if (rectangles && theory.lattice().shortest() < 4) {
      keys.refuse(
          "algorithm",
          "heatbath cannot update rectangles on an extent of 2, where they are quadratic in the"
              + " link; use hmc");
    }
  }
}
