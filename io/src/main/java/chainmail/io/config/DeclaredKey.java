package chainmail.io.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/**
 * All that is known of one key: its path, type and default, where a record holds its value, and how
 * it depends on other keys. The methods that return the key itself belong to its declaration.
 *
 * @param <R> the record that the key is read into
 */
public final class DeclaredKey<R> {
  /** A path has the same type in every record. */
  public enum Type {
    WHOLE,
    REAL,
    REALS,
    WORD
  }

  /** The value of a key: a word, or else its numbers. */
  public record Value(String word, List<Double> numbers) {
    public static Value of(double number) {
      return new Value("", List.of(number));
    }

    Value rounded(DoubleUnaryOperator rounding) {
      return new Value(word, numbers.stream().map(x -> rounding.applyAsDouble(x) + 0.0).toList());
    }
  }

  /** Another key that moves this one, if the values, each as text under its path, pass a test. */
  public record Leader(String path, Predicate<UnaryOperator<String>> condition) {}

  private final String path;
  private final Type type;
  private final Optional<Function<R, Value>> value;
  private BiFunction<R, Section, Optional<Value>> listed;
  private Function<R, Optional<Value>> neutral = record -> Optional.empty();
  private Optional<ToDoubleFunction<Section>> fallback = Optional.empty();
  private BiPredicate<R, DoubleUnaryOperator> alwaysWritten = (record, rounding) -> false;
  private boolean spelling;
  private final List<Leader> leaders = new ArrayList<>();
  private final List<String> displaced = new ArrayList<>();

  private DeclaredKey(String path, Type type, Function<R, Value> value) {
    this(path, type, Optional.of(value), (record, stated) -> Optional.of(value.apply(record)));
  }

  private DeclaredKey(
      String path,
      Type type,
      Optional<Function<R, Value>> value,
      BiFunction<R, Section, Optional<Value>> listed) {
    this.path = path;
    this.type = type;
    this.value = value;
    this.listed = listed;
  }

  public static <R> DeclaredKey<R> whole(String path, ToIntFunction<R> value) {
    return new DeclaredKey<>(path, Type.WHOLE, record -> Value.of(value.applyAsInt(record)));
  }

  public static <R> DeclaredKey<R> real(String path, ToDoubleFunction<R> value) {
    return new DeclaredKey<>(path, Type.REAL, record -> Value.of(value.applyAsDouble(record)));
  }

  public static <R> DeclaredKey<R> reals(String path, Function<R, List<Double>> value) {
    return new DeclaredKey<>(path, Type.REALS, record -> new Value("", value.apply(record)));
  }

  public static <R> DeclaredKey<R> word(String path, Function<R, String> value) {
    return new DeclaredKey<>(path, Type.WORD, record -> new Value(value.apply(record), List.of()));
  }

  /** A {@linkplain #spelling spelling} that the record has lost, and only the text can give. */
  public static <R> DeclaredKey<R> statedWord(
      String path, BiFunction<R, Section, Optional<String>> value) {
    return stated(path, Type.WORD, value.andThen(v -> v.map(word -> new Value(word, List.of()))));
  }

  public static <R> DeclaredKey<R> statedReal(
      String path, BiFunction<R, Section, Optional<Double>> value) {
    return stated(path, Type.REAL, value.andThen(v -> v.map(Value::of)));
  }

  private static <R> DeclaredKey<R> stated(
      String path, Type type, BiFunction<R, Section, Optional<Value>> value) {
    return new DeclaredKey<>(path, type, Optional.empty(), value).spelling();
  }

  /** The default, at which canonical text leaves the key out. */
  public DeclaredKey<R> neutral(double number) {
    fallback = Optional.of(keys -> number);
    return neutralReal(record -> number);
  }

  public DeclaredKey<R> neutral(Enum<?> constant) {
    neutral = record -> Optional.of(new Value(Spelling.of(constant), List.of()));
    return this;
  }

  /** By default it has the value of another key of its object, and then moves with that. */
  public DeclaredKey<R> neutral(DeclaredKey<R> other) {
    fallback = Optional.of(other::number);
    neutral = record -> other.value.map(held -> held.apply(record));
    return followsIf(text -> text.apply(path).equals(text.apply(other.path)), other.path);
  }

  public DeclaredKey<R> neutralReal(ToDoubleFunction<R> number) {
    neutral = record -> Optional.of(Value.of(number.applyAsDouble(record)));
    return this;
  }

  public DeclaredKey<R> neutralReals(Function<R, List<Double>> numbers) {
    neutral = record -> Optional.of(new Value("", numbers.apply(record)));
    return this;
  }

  /** Where a reader demands the key, canonical text has it even at its neutral value. */
  public DeclaredKey<R> writtenIf(BiPredicate<R, DoubleUnaryOperator> demanded) {
    alwaysWritten = demanded;
    return this;
  }

  /** Other records have no value under this key. */
  public DeclaredKey<R> listedIf(Predicate<R> exists) {
    BiFunction<R, Section, Optional<Value>> all = listed;
    listed = (record, stated) -> exists.test(record) ? all.apply(record, stated) : Optional.empty();
    return this;
  }

  /** The key is another way to give values that have their own keys, and is never canonical. */
  public DeclaredKey<R> spelling() {
    spelling = true;
    return this;
  }

  /** Its value may change when one of these keys does. */
  public DeclaredKey<R> follows(String... paths) {
    return followsIf(text -> true, paths);
  }

  public DeclaredKey<R> followsIf(Predicate<UnaryOperator<String>> condition, String... paths) {
    List.of(paths).forEach(leader -> leaders.add(new Leader(leader, condition)));
    return this;
  }

  /** Laid over an object, it removes these keys of that object. */
  public DeclaredKey<R> displaces(String... names) {
    displaced.addAll(List.of(names));
    return this;
  }

  public String path() {
    return path;
  }

  /** The last part of the path. */
  public String name() {
    return path.substring(path.lastIndexOf('.') + 1);
  }

  public Type type() {
    return type;
  }

  public boolean isSpelling() {
    return spelling;
  }

  public boolean isOnlyStated() {
    return value.isEmpty();
  }

  public List<Leader> leaders() {
    return List.copyOf(leaders);
  }

  public List<String> displaced() {
    return List.copyOf(displaced);
  }

  /** Reads the key from its own object. Without a neutral number it is required. */
  public double number(Section keys) {
    return fallback.isPresent() ? keys.number(name(), fallback(keys)) : keys.number(name());
  }

  /** The neutral number, given the other keys of its object. */
  public double fallback(Section keys) {
    return fallback.orElseThrow().applyAsDouble(keys);
  }

  public boolean isIn(Section keys) {
    return keys.has(name());
  }

  public void refuse(Section keys, String reason) {
    keys.refuse(name(), reason);
  }

  /** The value in a record that was read from {@code stated}, if it has one. */
  public Optional<Value> listed(R record, Section stated) {
    return listed.apply(record, stated);
  }

  /** The value as canonical text has it, with its numbers rounded; empty if it is left out. */
  public Optional<String> canonicalJson(R record, DoubleUnaryOperator rounding) {
    if (spelling) {
      return Optional.empty();
    }
    Value rounded = value.orElseThrow().apply(record).rounded(rounding);
    boolean isNeutral =
        neutral.apply(record).map(n -> n.rounded(rounding)).equals(Optional.of(rounded));
    if ((isNeutral && !alwaysWritten.test(record, rounding))
        || (type == Type.REALS && rounded.numbers().isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(
        switch (type) {
          case WHOLE -> String.valueOf(rounded.numbers().get(0).intValue());
          case REAL -> Numbers.format(rounded.numbers().get(0));
          case REALS -> JsonObject.array(rounded.numbers(), Numbers::format);
          case WORD -> '"' + rounded.word() + '"';
        });
  }
}
