package chainmail.driver.catalog;

import chainmail.io.ensemble.Excluded;
import chainmail.io.store.Group;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Says which sample a row is about. It is small enough to go to every task.
 *
 * @param excluded by study and ensemble
 * @param imports see {@link ImportedChains#of}
 */
public record Samples(List<Map<String, Excluded>> excluded, Map<Sample, Sample> imports)
    implements Serializable {
  public static Samples of(Catalog catalog) throws IOException {
    return new Samples(withoutImports(catalog).excluded, ImportedChains.of(catalog));
  }

  /** For those who read no measurements. */
  public static Samples withoutImports(Catalog catalog) {
    return new Samples(catalog.studies().stream().map(OpenStudy::excluded).toList(), Map.of());
  }

  public boolean includes(int study, String ensemble, int chain) {
    Excluded left = excluded.get(study).get(ensemble);
    return left == null || !left.covers(chain);
  }

  /** Nothing if the row counts nowhere. */
  public Optional<Sample> of(Sample stored) {
    return stored.chain() == Group.IMPORTED_CHAIN
        ? Optional.ofNullable(imports.get(stored))
        : Optional.of(stored).filter(s -> includes(s.study(), s.ensemble(), s.chain()));
  }
}
