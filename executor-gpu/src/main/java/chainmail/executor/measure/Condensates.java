package chainmail.executor.measure;

import chainmail.executor.Reading;
import chainmail.executor.dirac.Quark;
import chainmail.executor.lattice.Batch;
import chainmail.io.config.Section;
import chainmail.io.study.Fermion;
import chainmail.io.study.Theory;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The chiral condensate, and the densities of two-colour QCD: one estimate for each noise vector.
 */
record Condensates(Valence valence, int vectors) implements Recipe {
  static Condensates read(Section keys, Theory theory) {
    return new Condensates(
        Valence.read(keys, theory), keys.count("vectors", 1, Noise.MOST_VECTORS, 4));
  }

  @Override
  public Observer prepare(Workbench workbench) {
    return valence.each(quark -> prepare(workbench, quark));
  }

  private Observer prepare(Workbench workbench, Quark quark) {
    Batch batch = workbench.batch();
    if (quark.in(batch.shape()).family() == Fermion.Family.STAGGERED) {
      return new StaggeredCondensate(this, workbench, quark);
    }
    Estimator estimator =
        new Estimator(
            workbench,
            workbench.operators().wilson(quark),
            Traces.condensates(workbench, quark),
            List.of(batch.geometry().quarkSites()),
            valence.tolerance());
    return readings -> {
      for (int i = 0; i < vectors; i++) {
        int sample = i;
        IntFunction<List<Reading>> estimates = estimator.estimate(sample);
        readings.addAll(
            slot ->
                Valence.label(
                    estimates.apply(slot).stream().map(reading -> reading.inSample(sample)),
                    quark,
                    batch.theory(slot)));
      }
    };
  }
}
