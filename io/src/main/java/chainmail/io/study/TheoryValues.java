package chainmail.io.study;

import chainmail.io.config.DeclaredKey;
import chainmail.io.config.JsonObject;
import chainmail.io.config.Numbers;
import chainmail.io.config.Section;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Every value of a theory by its path, such as {@code fermions.1.mass}, with defaults filled in and
 * with both mass and kappa. A path has the same type in all theories.
 *
 * @param stated the paths that the text gave itself. They are not stored, and values are equal
 *     whatever they are.
 */
public record TheoryValues(
    Map<String, Integer> integers,
    Map<String, Double> reals,
    Map<String, String> words,
    Set<String> stated)
    implements Serializable {

  public TheoryValues {
    integers = Collections.unmodifiableMap(new TreeMap<>(integers));
    reals = Collections.unmodifiableMap(new TreeMap<>(reals));
    words = Collections.unmodifiableMap(new TreeMap<>(words));
    stated = Set.copyOf(stated);
  }

  /** The SQL column of a path: fermions_1_mass. */
  public static String column(String path) {
    return path.replace('.', '_');
  }

  public SortedSet<String> paths() {
    SortedSet<String> paths = new TreeSet<>(integers.keySet());
    paths.addAll(reals.keySet());
    paths.addAll(words.keySet());
    return paths;
  }

  /** The number at a path; NaN if this theory has none there. */
  public double number(String path) {
    Integer integer = integers.get(path);
    return integer != null ? integer.doubleValue() : reals.getOrDefault(path, Double.NaN);
  }

  /** The value as a study file would give it; empty if this theory has no such path. */
  public String text(String path) {
    if (reals.containsKey(path)) {
      return Numbers.format(reals.get(path));
    }
    return integers.containsKey(path)
        ? integers.get(path).toString()
        : words.getOrDefault(path, "");
  }

  /** The values of a theory, with the spellings that only the section it was read from has. */
  public static TheoryValues of(Theory theory, Section text) {
    Collector values = new Collector(text);
    values.add("", TheoryKeys.ofTheory(), theory);
    for (int i = 0; i < theory.fermions().size(); i++) {
      String entry = TheoryKeys.FERMIONS + "." + i + ".";
      values.add(entry, TheoryKeys.ofEachFermion(), theory.fermions().get(i));
    }
    return new TheoryValues(values.integers, values.reals, values.words, values.stated);
  }

  /** The spellings from which {@link #of} gives these values again. */
  public JsonObject spellings() {
    JsonObject json = new JsonObject();
    for (DeclaredKey<Theory> key : TheoryKeys.ofTheory()) {
      if (key.isOnlyStated() && !text(key.path()).isEmpty()) {
        json.put(key.path(), text(key.path()));
      }
    }
    return json;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof TheoryValues that
        && integers.equals(that.integers)
        && reals.equals(that.reals)
        && words.equals(that.words);
  }

  @Override
  public int hashCode() {
    return Objects.hash(integers, reals, words);
  }

  private static final class Collector {
    private final Map<String, Integer> integers = new TreeMap<>();
    private final Map<String, Double> reals = new TreeMap<>();
    private final Map<String, String> words = new TreeMap<>();
    private final Set<String> stated = new TreeSet<>();
    private final Section text;

    Collector(Section text) {
      this.text = text;
    }

    <R> void add(String prefix, List<DeclaredKey<R>> keys, R record) {
      for (DeclaredKey<R> key : keys) {
        key.listed(record, text).ifPresent(value -> put(prefix + key.path(), key.type(), value));
      }
    }

    private void put(String path, DeclaredKey.Type type, DeclaredKey.Value value) {
      List<Double> numbers = value.numbers();
      switch (type) {
        case WHOLE -> integers.put(path, numbers.get(0).intValue());
        case REAL -> reals.put(path, numbers.get(0));
        case WORD -> words.put(path, value.word());
        case REALS -> {
          for (int i = 0; i < numbers.size(); i++) {
            put(path + "." + i, DeclaredKey.Type.REAL, DeclaredKey.Value.of(numbers.get(i)));
          }
          return;
        }
      }
      if (text.states(path)) {
        stated.add(path);
      }
    }
  }
}
