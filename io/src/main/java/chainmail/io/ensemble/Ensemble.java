package chainmail.io.ensemble;

import chainmail.io.study.Measurement;
import chainmail.io.study.Theory;
import chainmail.io.study.TheoryValues;
import chainmail.io.study.Update;
import java.io.Serializable;
import java.util.List;

/**
 * One point of a study, with every default and override applied.
 *
 * @param thermalise trajectories 1..thermalise are marked as not thermalised
 * @param trajectories how many follow them
 * @param saveEvery fields are kept at multiples of this; 0 keeps none
 * @param statedUpdate the update as the file states it. While that stays the same, so do the
 *     defaults and tuned steps in {@code update}.
 * @param droppedMeasurements those of earlier runs that the file no longer lists
 */
public record Ensemble(
    String id,
    Theory theory,
    TheoryValues values,
    int chains,
    Start start,
    int thermalise,
    int trajectories,
    int saveEvery,
    Update update,
    String statedUpdate,
    List<Measurement> measurements,
    List<Measurement> droppedMeasurements,
    Analysis analysis)
    implements Serializable {

  public Ensemble {
    measurements = List.copyOf(measurements);
    droppedMeasurements = List.copyOf(droppedMeasurements);
  }

  /** The canonical JSON of the theory. */
  public String theoryJson() {
    return theory.toJson();
  }

  /** The number of the trajectory at which a chain is finished. */
  public long lastTrajectory() {
    return (long) thermalise + trajectories;
  }

  public Ensemble withUpdate(Update newUpdate) {
    return new Ensemble(
        id,
        theory,
        values,
        chains,
        start,
        thermalise,
        trajectories,
        saveEvery,
        newUpdate,
        statedUpdate,
        measurements,
        droppedMeasurements,
        analysis);
  }

  public Ensemble withAnalysis(Analysis newAnalysis) {
    return new Ensemble(
        id,
        theory,
        values,
        chains,
        start,
        thermalise,
        trajectories,
        saveEvery,
        update,
        statedUpdate,
        measurements,
        droppedMeasurements,
        newAnalysis);
  }
}
