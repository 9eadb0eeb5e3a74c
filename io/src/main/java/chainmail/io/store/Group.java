package chainmail.io.store;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Consecutive chains of one ensemble that are stored together. A group never changes. */
public record Group(String ensemble, int firstChain, int chains) implements Serializable {
  /** The chain that files from other codes form. Pilot chains count down from the one below. */
  public static final int IMPORTED_CHAIN = -1;

  public static Group imported(String ensemble) {
    return new Group(ensemble, IMPORTED_CHAIN, 1);
  }

  /** How many chains of an ensemble these groups hold. */
  public static int chainsOf(String ensemble, List<Group> groups) {
    return groups.stream()
        .filter(group -> group.ensemble.equals(ensemble))
        .mapToInt(Group::chains)
        .sum();
  }

  public boolean holdsImports() {
    return firstChain == IMPORTED_CHAIN;
  }

  public IntStream numbers() {
    return IntStream.range(firstChain, firstChain + chains);
  }

  public boolean holds(int chain) {
    return chain >= firstChain && chain < firstChain + chains;
  }

  /** The group's name in paths. */
  public String path() {
    String name = holdsImports() ? "imported" : String.format(Locale.ROOT, "c%06d", firstChain);
    return ensemble + "/" + name;
  }
}
