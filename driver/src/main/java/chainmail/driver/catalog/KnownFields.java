package chainmail.driver.catalog;

import chainmail.io.store.Group;
import chainmail.io.store.KeptField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Recognises a field that has come before, also in another format or precision. A rejected update
 * repeats the links and is a sample of its own, so fields of different stated places always differ.
 *
 * @param <T> what is known of each
 */
public final class KnownFields<T> {
  /** Well above single precision. Four numbers of two unrelated fields never agree so closely. */
  private static final double TOLERANCE = 1e-6;

  private record Known<T>(KeptField field, T value) {}

  private final Map<String, List<Known<T>>> byChecksum = new HashMap<>();
  private final NavigableMap<Double, List<Known<T>>> bySketch = new TreeMap<>();

  public void add(KeptField field, T value) {
    Known<T> known = new Known<>(field, value);
    byChecksum.computeIfAbsent(field.checksum(), unused -> new ArrayList<>()).add(known);
    if (field.sketch() != null) {
      bySketch.computeIfAbsent(field.sketch().get(0), unused -> new ArrayList<>()).add(known);
    }
  }

  public Optional<T> find(KeptField field) {
    return Stream.concat(
            byChecksum.getOrDefault(field.checksum(), List.of()).stream(), alike(field.sketch()))
        .filter(known -> !statesAnotherPlace(field, known.field))
        .map(Known::value)
        .findFirst();
  }

  private Stream<Known<T>> alike(List<Double> sketch) {
    // Unit links say nothing of the rest of a field.
    if (sketch == null || sketch.stream().allMatch(number -> Math.abs(number) <= TOLERANCE)) {
      return Stream.empty();
    }
    return bySketch.subMap(sketch.get(0) - TOLERANCE, sketch.get(0) + TOLERANCE).values().stream()
        .flatMap(List::stream)
        .filter(
            known ->
                IntStream.range(0, sketch.size())
                    .allMatch(
                        i -> Math.abs(sketch.get(i) - known.field.sketch().get(i)) <= TOLERANCE));
  }

  private static boolean statesAnotherPlace(KeptField a, KeptField b) {
    return (place(a).isPresent() && place(b).isPresent() && !place(a).equals(place(b)))
        || (a.sequence() != null
            && b.sequence() != null
            && a.sequence().chain().equals(b.sequence().chain())
            && a.sequence().number() != b.sequence().number());
  }

  private record Position(int chain, long trajectory) {}

  private static Optional<Position> place(KeptField field) {
    return field.chain() == Group.IMPORTED_CHAIN
        ? Optional.ofNullable(field.provenance()).map(p -> new Position(p.chain(), p.trajectory()))
        : Optional.of(new Position(field.chain(), field.trajectory()));
  }
}
