package chainmail.io.ensemble;

import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What {@code analysis.exclude} leaves out of one ensemble: all of it, or some chains. */
public record Excluded(boolean wholly, Set<Integer> chains) implements Serializable {
  static Excluded of(Ensemble ensemble, List<Exclusion> exclusions) {
    List<Exclusion> matching =
        exclusions.stream().filter(entry -> entry.where().matches(ensemble.values())).toList();
    return new Excluded(
        matching.stream().anyMatch(entry -> entry.chains().isEmpty()),
        new TreeSet<>(matching.stream().flatMap(entry -> entry.chains().stream()).toList()));
  }

  public boolean covers(int chain) {
    return wholly || chains.contains(chain);
  }

  public boolean isEmpty() {
    return !wholly && chains.isEmpty();
  }

  @Override
  public String toString() {
    return wholly ? "all chains" : "chains " + chains;
  }
}
