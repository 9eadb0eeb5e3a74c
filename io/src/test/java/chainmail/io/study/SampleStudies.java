package chainmail.io.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import chainmail.io.config.BadStudyException;
import chainmail.io.config.Fault;
import chainmail.io.config.Section;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.ensemble.Study;
import chainmail.io.ensemble.StudyReader;
import java.util.List;

/** A reader with two small kinds of measurement, and a study that tests lay their lines over. */
public final class SampleStudies {
  static final String BASE =
      """
      theory { colours = 2, lattice = 8x4x4x4, beta = 2.0 }
      theory.fermions = [{ flavours = 2, mass = -0.8 }]
      trajectories = 10
      """;

  static final StudyReader READER = new StudyReader(List.of(new Flow(), new Mesons()));

  private SampleStudies() {}

  /** A file may not set a list twice, so lines with fermions replace those of the base. */
  public static Study study(String lines) {
    boolean replaces = lines.contains("theory.fermions =");
    return READER.parse((replaces ? BASE.replace("theory.fermions", "#") : BASE) + lines);
  }

  public static Ensemble ensemble(String lines) {
    return study(lines).ensembles().get(0);
  }

  static Theory theory(String keys) {
    return Theory.parse("colours = 3, lattice = 8x4x4x4, beta = 6\n" + keys);
  }

  public static List<Fault> faults(Runnable reading) {
    BadStudyException refusal = catchThrowableOfType(BadStudyException.class, reading::run);
    assertThat(refusal).as("a refusal").isNotNull();
    return refusal.faults();
  }

  public static void assertOneFault(Runnable reading, String key, String reason) {
    List<Fault> faults = faults(reading);
    assertThat(faults).extracting(Fault::key).as("%s", faults).containsExactly(key);
    assertThat(faults.get(0).reason()).contains(reason);
  }

  private record Flow() implements MeasurementKind {
    @Override
    public String name() {
      return "flow";
    }

    @Override
    public void read(Section keys, Theory theory) {
      keys.positive("step", 0.02);
      keys.positive("until");
    }
  }

  private record Mesons() implements MeasurementKind {
    @Override
    public String name() {
      return "point-mesons";
    }

    @Override
    public void read(Section keys, Theory theory) {
      if (theory.fermions().isEmpty()) {
        keys.refuse("kind", "needs fermions");
      }
      if (keys.has("valence_mass")) {
        keys.numbers("valence_mass", List.of());
      }
      if (!keys.is("position", "random")) {
        keys.counts("position", 0, 7, List.of(0, 0, 0, 0));
      }
    }
  }
}
