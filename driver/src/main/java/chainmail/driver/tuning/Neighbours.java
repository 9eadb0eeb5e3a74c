package chainmail.driver.tuning;

import chainmail.executor.ChainBatch;
import chainmail.executor.Shape;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.study.Fermion;
import chainmail.io.study.Theory;
import chainmail.io.study.Update;
import chainmail.io.tuning.Trial;
import chainmail.io.tuning.Tuning;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The ensembles of a study whose updates can serve each other, since only their couplings differ.
 */
public final class Neighbours {
  private static final int LOOKS_AT_ONCE = 4 * Runtime.getRuntime().availableProcessors();

  private final Map<Shape, List<Ensemble>> tuned = new HashMap<>();
  private final Map<Shape, Set<Update>> inUse = new HashMap<>();

  /** An ensemble that waits for the tuner at a trajectory. */
  public record Look(Ensemble ensemble, int now, List<Trial> trials) {}

  public Neighbours(List<Ensemble> ensembles) {
    ensembles.stream()
        .filter(e -> e.tuning().filter(tuning -> tuning.state() == Tuning.State.FROZEN).isPresent())
        .forEach(this::add);
  }

  private static Shape shape(Ensemble ensemble) {
    return ChainBatch.shape(
        ensemble.theory(),
        ensemble.tuning().map(Tuning::asked).orElse(ensemble.update()),
        List.of());
  }

  /**
   * Each look knows the updates that those before it chose. These seldom add a new one, so several
   * looks are made at once, and made again if one did.
   */
  public List<Tuner.Ruling> lookInOrder(List<Look> looks) {
    record Guess(List<Update> familiar, Tuner.Ruling ruling) {}
    List<Tuner.Ruling> rulings = new ArrayList<>();
    while (rulings.size() < looks.size()) {
      List<Guess> guesses =
          looks
              .subList(rulings.size(), Math.min(looks.size(), rulings.size() + LOOKS_AT_ONCE))
              .parallelStream()
              .map(
                  look -> {
                    List<Update> familiar = familiarTo(look.ensemble);
                    return new Guess(
                        familiar, Tuner.look(look.ensemble, look.now, look.trials, familiar));
                  })
              .toList();
      for (Guess guess : guesses) {
        if (!guess.familiar.equals(familiarTo(looks.get(rulings.size()).ensemble))) {
          break;
        }
        add(guess.ruling.ensemble());
        rulings.add(guess.ruling);
      }
    }
    return rulings;
  }

  /** One whose tuning has just been looked at. */
  private void add(Ensemble ensemble) {
    Tuning tuning = ensemble.tuning().orElseThrow();
    Shape shape = shape(ensemble);
    boolean frozen = tuning.state() == Tuning.State.FROZEN;
    if (frozen) {
      tuned.computeIfAbsent(shape, key -> new ArrayList<>()).add(ensemble);
    }
    Update update = frozen ? ensemble.update() : tuning.last().update();
    inUse
        .computeIfAbsent(shape, key -> new LinkedHashSet<>())
        .add(ChainBatch.shape(ensemble.theory(), update, List.of()).update().orElseThrow());
  }

  /** Those that an ensemble would share a batch with, in outline. */
  private List<Update> familiarTo(Ensemble ensemble) {
    return List.copyOf(inUse.getOrDefault(shape(ensemble), Set.of()));
  }

  /**
   * The tuned update of the nearest one that was asked for the same. Without sea quarks the first
   * guess is as good.
   */
  public Optional<Update> nearestTo(Ensemble ensemble) {
    return tuned.getOrDefault(shape(ensemble), List.of()).stream()
        .filter(other -> !other.update().monomials().isEmpty())
        .filter(other -> other.updating().stated().equals(ensemble.updating().stated()))
        .min(Comparator.comparingDouble(other -> distance(other.theory(), ensemble.theory())))
        .map(Ensemble::update)
        .filter(
            update ->
                ensemble.update().open().contains(Update.Tunable.MONOMIALS)
                    || Splits.areAlike(update.monomials(), ensemble.update().monomials()))
        .filter(update -> Splits.isValid(ensemble.theory(), ensemble.update(), update.monomials()));
  }

  private static double distance(Theory a, Theory b) {
    double distance = Math.abs(a.gauge().beta() - b.gauge().beta()) / a.colours();
    for (int f = 0; f < a.fermions().size(); f++) {
      Fermion mine = a.fermions().get(f);
      Fermion theirs = b.fermions().get(f);
      distance +=
          Math.abs(mine.mass() - theirs.mass())
              + Math.abs(mine.mu() - theirs.mu())
              + Math.abs(mine.diquarkSource() - theirs.diquarkSource());
    }
    return distance;
  }
}
