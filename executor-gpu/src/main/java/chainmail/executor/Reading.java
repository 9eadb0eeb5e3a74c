package chainmail.executor;

import chainmail.io.study.Coordinate;
import chainmail.io.study.Coordinates;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * One number from a measurement, with those keys that apply to it.
 *
 * @param sample the noise vector or source, over which the analysis averages
 */
public record Reading(String observable, double value, Coordinates at, OptionalInt sample) {
  public static Reading of(String observable, double value) {
    return new Reading(observable, value, Coordinates.NONE, OptionalInt.empty());
  }

  public <T extends Comparable<T>> Reading with(Coordinate<T> coordinate, T position) {
    return new Reading(observable, value, at.with(coordinate, position), sample);
  }

  public Reading ofQuark(int index, double mass) {
    return with(Coordinate.FERMION, index).with(Coordinate.VALENCE_MASS, mass);
  }

  public Reading atT(int time) {
    return with(Coordinate.T, time);
  }

  public Reading atR(int distance) {
    return with(Coordinate.R, distance);
  }

  public Reading atFlowTime(double time) {
    return with(Coordinate.FLOW_TIME, time);
  }

  public Reading inSample(int index) {
    return new Reading(observable, value, at, OptionalInt.of(index));
  }

  public OptionalInt fermion() {
    return whole(Coordinate.FERMION);
  }

  public OptionalDouble valenceMass() {
    return real(Coordinate.VALENCE_MASS);
  }

  public OptionalInt t() {
    return whole(Coordinate.T);
  }

  public OptionalInt r() {
    return whole(Coordinate.R);
  }

  public OptionalDouble flowTime() {
    return real(Coordinate.FLOW_TIME);
  }

  private OptionalInt whole(Coordinate<Integer> coordinate) {
    return at.has(coordinate) ? OptionalInt.of(at.get(coordinate)) : OptionalInt.empty();
  }

  private OptionalDouble real(Coordinate<Double> coordinate) {
    return at.has(coordinate) ? OptionalDouble.of(at.get(coordinate)) : OptionalDouble.empty();
  }
}
