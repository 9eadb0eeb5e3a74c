package chainmail.executor.hmc;

import chainmail.io.study.Update;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;

/**
 * Molecular dynamics on nested time scales. A level kicks with its own term, and each of its drifts
 * is a whole trajectory of the next level; only the last level moves the links. Kicks commute, so
 * all those of one term between two moves of the links are merged.
 */
final class NestedIntegrator {
  /** The kick of a term, and its steps in each drift of the level above. */
  record Level(DoubleConsumer kick, int steps) {}

  /** One step of size h: kick, drift, ..., drift, kick, as fractions of h. */
  private record Scheme(List<Double> kicks, List<Double> drifts) {
    static Scheme of(Update.Integrator name) {
      return switch (name) {
        case LEAPFROG -> new Scheme(List.of(0.5, 0.5), List.of(1.0));
        case OMELYAN2 -> {
          double l = 0.1931833275037836;
          yield new Scheme(List.of(l, 1 - 2 * l, l), List.of(0.5, 0.5));
        }
        case OMELYAN4 -> {
          double r = 0.1786178958448091;
          double q = -0.06626458266981843;
          double l = 0.7123418310626056;
          yield new Scheme(List.of(r, q, 1 - 2 * q - 2 * r, q, r), List.of(l, 0.5 - l, 0.5 - l, l));
        }
      };
    }
  }

  private final Scheme scheme;
  private final List<Level> levels;
  private final DoubleConsumer moveLinks;
  private final double[] pendingKicks;

  NestedIntegrator(Update.Integrator name, List<Level> levels, DoubleConsumer moveLinks) {
    this.scheme = Scheme.of(name);
    this.levels = List.copyOf(levels);
    this.moveLinks = moveLinks;
    this.pendingKicks = new double[levels.size()];
  }

  void advance(double length) {
    Arrays.fill(pendingKicks, 0);
    advance(0, length);
    kick();
  }

  private void advance(int level, double length) {
    if (level == levels.size()) {
      kick();
      moveLinks.accept(length);
      return;
    }
    double h = length / levels.get(level).steps();
    for (int step = 0; step < levels.get(level).steps(); step++) {
      pendingKicks[level] += h * scheme.kicks().get(0);
      for (int stage = 0; stage < scheme.drifts().size(); stage++) {
        advance(level + 1, h * scheme.drifts().get(stage));
        pendingKicks[level] += h * scheme.kicks().get(stage + 1);
      }
    }
  }

  private void kick() {
    for (int level = 0; level < levels.size(); level++) {
      if (pendingKicks[level] != 0) {
        levels.get(level).kick().accept(pendingKicks[level]);
        pendingKicks[level] = 0;
      }
    }
  }
}
