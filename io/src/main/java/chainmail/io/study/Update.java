package chainmail.io.study;

import chainmail.io.config.Hocon;
import chainmail.io.config.Section;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * How a chain moves, with every default filled in. It never changes the distribution.
 *
 * @param integrators one for each level, from the coarsest to that of the gauge force
 * @param steps of the coarsest level; {@link #AUTO} until they have been tuned
 * @param levelSteps steps of the fermion levels 1, 2, ... per drift of the level above
 * @param gaugeSteps steps of the gauge level per drift of the finest fermion level; unused without
 *     fermions
 * @param overrelaxation overrelaxation sweeps after each heat-bath sweep
 * @param open what is tuned along with {@link #AUTO} steps
 * @param audited whether trajectories account for dH and cost by level, as the tuner needs
 */
public record Update(
    Algorithm algorithm,
    double length,
    List<Integrator> integrators,
    int steps,
    List<Integer> levelSteps,
    int gaugeSteps,
    SolverSettings solver,
    List<Monomial> monomials,
    int overrelaxation,
    Set<Tunable> open,
    boolean audited)
    implements Serializable {
  public static final int AUTO = 0;

  /** The Markov step. */
  public enum Algorithm {
    HMC,
    HEATBATH
  }

  /** The splitting scheme of a level, and the power of the step in its dH. */
  public enum Integrator {
    LEAPFROG(2),
    OMELYAN2(2),
    OMELYAN4(4),
    OMELYAN4_FINE(4),
    FORCE_GRADIENT(4),
    FORCE_GRADIENT_FINE(4);

    public final int order;

    Integrator(int order) {
      this.order = order;
    }
  }

  /** The keys that a study may leave to the tuner. */
  public enum Tunable {
    INTEGRATOR,
    MONOMIALS,
    LEVEL_STEPS,
    GAUGE_STEPS,
    FORCE_TOLERANCE
  }

  /**
   * A time scale: its scheme, and its steps in the trajectory or in each drift of the level above.
   */
  public record Level(Integrator integrator, int steps) {}

  public Update {
    integrators = List.copyOf(integrators);
    levelSteps = List.copyOf(levelSteps);
    monomials = List.copyOf(monomials);
    open = Set.copyOf(open);
  }

  /**
   * Reads what a study file holds under {@code update}, as JSON or HOCON. Empty text gives the
   * defaults, with 10 steps.
   *
   * @throws BadStudyException with every fault
   */
  public static Update parse(String text, Theory theory) {
    return Section.parse(text, keys -> UpdateReader.read(keys, theory));
  }

  /** Reads what {@link #toJson} wrote, even if it is not {@linkplain #isExact exact}. */
  public static Update fromJson(String json, Theory theory) {
    return Section.read(Hocon.json(json, ""), keys -> UpdateReader.readStored(keys, theory));
  }

  /**
   * Whether solves and rational approximations are accurate enough to leave the distribution alone.
   * Only an update that an earlier release stored can fail this.
   */
  public boolean isExact(Theory theory) {
    double loosest = Exactness.loosestError(this, theory);
    return solver.actionTolerance() <= loosest
        && monomials.stream().allMatch(monomial -> Exactness.roundingError(monomial) <= loosest);
  }

  /** A bound on the bias of any mean, in units of the standard deviation of one sample. */
  public double bias(Theory theory) {
    return Exactness.energyError(this, theory);
  }

  /** Canonical JSON with every default spelt out. It reads back as an equal update. */
  public String toJson() {
    return UpdateReader.json(this).toString();
  }

  /** As a study file would state it, on one line. */
  public String toText() {
    return "update "
        + toJson()
            .replaceAll(
                "\"(algorithm|overrelaxation)\":[^,]*,|\"delta_mass\":0\\.0,|\"(level_steps|monomials)\":\\[],|\"",
                "")
            .replace(":{", " {")
            .replace(":", " = ")
            .replace(",", ", ")
            .replace("{", "{ ")
            .replace("}", " }");
  }

  /** From the coarsest to that of the gauge force. */
  public List<Level> levels() {
    int last = integrators.size() - 1;
    return IntStream.rangeClosed(0, last)
        .mapToObj(
            l ->
                new Level(
                    integrators.get(l),
                    l == 0 ? steps : l == last ? gaugeSteps : levelSteps.get(l - 1)))
        .toList();
  }

  public double forceTolerance(Monomial monomial) {
    return solver.forceTolerance(monomial);
  }

  /**
   * Other monomials, with a level for each that they name and one for the gauge force. Nothing is
   * left open.
   */
  public Update with(List<Monomial> newMonomials, List<Level> levels) {
    int last = levels.size() - 1;
    return new Update(
        algorithm,
        length,
        levels.stream().map(Level::integrator).toList(),
        levels.get(0).steps(),
        levels.stream().limit(last).skip(1).map(Level::steps).toList(),
        last == 0 ? gaugeSteps : levels.get(last).steps(),
        solver,
        newMonomials,
        overrelaxation,
        Set.of(),
        audited);
  }

  public Update withSolver(SolverSettings newSolver) {
    return new Update(
        algorithm,
        length,
        integrators,
        steps,
        levelSteps,
        gaugeSteps,
        newSolver,
        monomials,
        overrelaxation,
        open,
        audited);
  }

  /** For all monomials. */
  public Update withForceTolerance(double tolerance) {
    return with(
        monomials.stream().map(monomial -> monomial.withForceTolerance(tolerance)).toList(),
        levels());
  }

  /** So many times as long, in steps of the same size. */
  public Update stretched(int factor) {
    return new Update(
        algorithm,
        factor * length,
        integrators,
        factor * steps,
        levelSteps,
        gaugeSteps,
        solver,
        monomials,
        overrelaxation,
        open,
        audited);
  }

  /** With these steps, nothing is left open. */
  public Update withSteps(int newSteps) {
    return new Update(
        algorithm,
        length,
        integrators,
        newSteps,
        levelSteps,
        gaugeSteps,
        solver,
        monomials,
        overrelaxation,
        Set.of(),
        audited);
  }

  public Update withAudit(boolean audit) {
    return new Update(
        algorithm,
        length,
        integrators,
        steps,
        levelSteps,
        gaugeSteps,
        solver,
        monomials,
        overrelaxation,
        open,
        audit);
  }

  /** What the heat bath cannot update in a theory, if anything. */
  public static Optional<String> heatBathObstacle(Theory theory) {
    boolean rectangles = theory.gauge().c1() != 0;
    if (theory.hasSea()) {
      return Optional.of("a theory with dynamical fermions");
    } else if (!theory.group().hasHeatBath()) {
      return Optional.of(theory.group().toString());
    } else if (theory.gauge().c2() != 0) {
      return Optional.of("parallelograms");
    } else if (rectangles && theory.boundary().time().fixesUpperEnd()) {
      return Optional.of(
          "rectangles at an SF end, whose doubled plaquette is quadratic in the link");
    } else if (rectangles && theory.lattice().shortest() < 4) {
      return Optional.of("rectangles on an extent of 2, where they are quadratic in the link");
    }
    return Optional.empty();
  }
}
