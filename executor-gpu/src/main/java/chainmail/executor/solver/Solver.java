package chainmail.executor.solver;

import chainmail.executor.device.Device;
import chainmail.executor.lattice.Argument;
import chainmail.executor.lattice.Batch;
import chainmail.executor.lattice.Buffer;
import chainmail.executor.lattice.Code;
import chainmail.executor.lattice.Cost;
import chainmail.executor.lattice.Domain;
import chainmail.executor.lattice.Field;
import chainmail.executor.lattice.Kernel;
import chainmail.executor.lattice.Launcher.Recording;
import chainmail.executor.lattice.Mask;
import chainmail.executor.lattice.Reduction;
import chainmail.executor.lattice.ScalarKernel;
import chainmail.executor.solver.CgState.Goal;
import chainmail.executor.solver.CgState.Phase;
import chainmail.io.study.Precision;
import chainmail.io.study.SolverSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Applies and inverts an operator for the running chains, by mixed-precision CG (cg.cu). A solve
 * ends when its true residual, in double precision, is at most the tolerance times the norm of the
 * source. A chain that does not get there fails.
 */
public final class Solver {
  private final LinearOperator operator;
  private final QuarkSpace space;
  private final Batch batch;
  private final double drop;
  private final CgState state;
  private final CgStep step;
  private final Stencil exactStencil;
  private final Product exact;
  private final Field residual;
  private final List<Field> directions;
  private final Buffer directionTable;
  private final Field product;
  private final Field normalSolution;
  private final Kernel start;
  private final Kernel nextDirection;
  private final Kernel takeSteps;
  private final Reduction trueResidual;
  private final ScalarKernel endIteration;
  private final ScalarKernel endCorrection;
  private final Map<Equation, Recording> rounds = new HashMap<>();
  private final Map<Equation, Recording> corrections = new HashMap<>();

  private record Equation(Sense first, Field solution, Field source) {}

  public Solver(LinearOperator operator, SolverSettings settings) {
    this(
        operator,
        innerPrecision(settings, operator.space().batch().device()),
        settings.maxIterations());
  }

  public Solver(LinearOperator operator, Precision precision, int maxIterations) {
    this.operator = operator;
    space = operator.space();
    batch = space.batch();
    // How far the iterated residual can be trusted to fall.
    drop =
        switch (precision) {
          case DOUBLE -> 1e-12;
          case SINGLE -> 2e-4;
          case HALF -> 4e-3;
        };
    state = new CgState(operator, maxIterations);
    step = new CgStep(operator, precision, state);
    exactStencil = operator.stencil(Precision.DOUBLE);
    exact = new Product(operator, Precision.DOUBLE);
    residual = space.newField(precision);
    directions = space.newFields(precision, CgState.ITERATIONS_PER_ROUND);
    directionTable = batch.table(directions);
    product = space.newField();
    normalSolution = space.newField();

    int low = residual.layout().bytesPerSite();
    int full = product.layout().bytesPerSite();
    Function<String, Code> code =
        name -> Code.of("solver/cg.cu", "%s<%s, %s>", name, precision, space.components());
    Domain sites = space.domain();
    start = batch.kernel(code.apply("start"), sites, Cost.ofMoving(2 * low + 2 * full));
    nextDirection = batch.kernel(code.apply("nextDirection"), sites, Cost.ofMoving(3 * low));
    takeSteps =
        batch.kernel(
            code.apply("takeSteps"), sites, Cost.ofMoving(directions.size() * low + 2 * full));
    trueResidual =
        batch.reduction(
            exactStencil.within(
                Code.of(
                    "solver/cg.cu",
                    "trueResidual<%s, %s>",
                    exactStencil.type(),
                    operator.stencil(precision).type())),
            sites,
            2,
            exactStencil.cost().plus(Cost.ofMoving(2 * low + full)));
    endIteration = batch.scalarKernel(Code.of("solver/cg.cu", "endIteration"));
    endCorrection = batch.scalarKernel(Code.of("solver/cg.cu", "endCorrection"));
  }

  /**
   * A GPU waits for memory and gains from half precision; the host would spend the gain unpacking
   * it.
   */
  public static Precision innerPrecision(SolverSettings settings, Device device) {
    return switch (settings.precision()) {
      case AUTO -> device.isGpu() ? Precision.HALF : Precision.SINGLE;
      case DOUBLE -> Precision.DOUBLE;
      case SINGLE -> Precision.SINGLE;
      case HALF -> Precision.HALF;
    };
  }

  /** out = M in, or M† in, in double precision. The fields must differ. */
  public void apply(Sense sense, Field out, Field in) {
    operator.update();
    exact.apply(sense, out, in, batch.roster().mask());
  }

  /** x = M^-1 b = M† (M M†)^-1 b, or the same for M†. The residual is that of M x = b. */
  public void invert(Sense sense, Field x, Field b, double tolerance) {
    solveNormal(sense.opposite(), 0, normalSolution, b, tolerance);
    apply(sense.opposite(), x, normalSolution);
  }

  /**
   * x = (M†M + s + shift)^-1 b, with s the operator's own shift, starting from x = 0. If {@code
   * first} is the adjoint, M M† takes the place of M†M.
   */
  public void solveNormal(Sense first, double shift, Field x, Field b, double tolerance) {
    solve(new Equation(first, x, b), new Goal(shift, tolerance), Phase.ITERATING);
  }

  /** Checks a solution of (M†M + s + shift) x = b, and iterates from there if it falls short. */
  public void refine(double shift, Field x, Field b, double tolerance) {
    solve(new Equation(Sense.PLAIN, x, b), new Goal(shift, tolerance), Phase.CORRECTING);
  }

  private void solve(Equation equation, Goal goal, Phase firstPhase) {
    operator.update();
    batch
        .profile()
        .run(
            "solver",
            () -> {
              Recording iterate =
                  rounds.computeIfAbsent(
                      equation, key -> batch.launcher().record(() -> iterate(key)));
              Recording correct =
                  corrections.computeIfAbsent(
                      equation, key -> batch.launcher().record(() -> correct(key)));
              boolean guessed = firstPhase == Phase.CORRECTING;
              state.begin(equation.source(), goal, drop, firstPhase);
              start.launch(
                  state,
                  residual,
                  lastDirection(),
                  equation.solution(),
                  equation.source(),
                  Argument.word(guessed ? 1 : 0));
              if (guessed) {
                correct.graph().replay();
              }
              if (!guessed || state.isBusy()) {
                state.repeat(
                    goal,
                    () -> {
                      iterate.graph().replay();
                      correct.graph().replay();
                    });
              }
              state.finish(
                  goal, iterate.cost().times(1.0 / CgState.ITERATIONS_PER_ROUND), correct.cost());
            });
  }

  /**
   * A chain that needs a correction waits for the end of the round, which changes none of its bits.
   */
  private void iterate(Equation equation) {
    for (int i = 0; i < directions.size(); i++) {
      Field previous = i == 0 ? lastDirection() : directions.get(i - 1);
      Field direction = directions.get(i);
      nextDirection.launch(state.in(Phase.ITERATING), state, residual, previous, direction);
      step.launch(equation.first(), residual, direction, endIteration, state, Argument.word(i));
    }
    takeSteps.launch(state, equation.solution(), directionTable);
  }

  /** Where p is between rounds. */
  private Field lastDirection() {
    return directions.get(directions.size() - 1);
  }

  private void correct(Equation equation) {
    Mask correcting = state.in(Phase.CORRECTING);
    Field x = equation.solution();
    Sense second = equation.first().opposite();
    exact.apply(equation.first(), product, x, correcting);
    trueResidual.launch(
        exactStencil.domain(second),
        correcting,
        exactStencil.on(product, second, correcting),
        state,
        residual,
        lastDirection(),
        equation.source(),
        x);
    trueResidual.finish(endCorrection, correcting, state);
  }
}
