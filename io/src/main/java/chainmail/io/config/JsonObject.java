package chainmail.io.config;

import com.typesafe.config.ConfigUtil;
import java.util.Collection;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Writes canonical JSON: keys sorted, no white space, numbers by {@link Numbers#format}. */
public final class JsonObject {
  /** A member's JSON is asked for last, so a nested object may still be filled after it is put. */
  private final SortedMap<String, Supplier<String>> members = new TreeMap<>();

  private final SortedMap<String, JsonObject> nested = new TreeMap<>();

  public JsonObject put(String key, double value) {
    return putJson(key, Numbers.format(value));
  }

  public JsonObject put(String key, long value) {
    return putJson(key, Long.toString(value));
  }

  public JsonObject put(String key, String value) {
    return putJson(key, ConfigUtil.quoteString(value));
  }

  public JsonObject put(String key, Enum<?> value) {
    return put(key, Spelling.of(value));
  }

  public JsonObject put(String key, JsonObject value) {
    members.put(key, value::toString);
    return this;
  }

  public JsonObject putObjects(String key, Collection<JsonObject> values) {
    members.put(key, () -> array(values, JsonObject::toString));
    return this;
  }

  public <T> JsonObject putList(String key, Collection<T> values, Function<T, String> toJson) {
    return putJson(key, array(values, toJson));
  }

  public JsonObject putTexts(String key, Collection<String> values) {
    return putList(key, values, ConfigUtil::quoteString);
  }

  public JsonObject putJson(String key, String json) {
    members.put(key, () -> json);
    return this;
  }

  /** At a dotted path, in nested objects that are made as they are needed. */
  public JsonObject putJsonAt(String path, String json) {
    String[] parts = path.split("\\.", 2);
    if (parts.length == 1) {
      return putJson(path, json);
    }
    JsonObject inner = nested.computeIfAbsent(parts[0], key -> new JsonObject());
    return put(parts[0], inner.putJsonAt(parts[1], json));
  }

  JsonObject remove(String key) {
    members.remove(key);
    return this;
  }

  @Override
  public String toString() {
    return members.entrySet().stream()
        .map(member -> ConfigUtil.quoteString(member.getKey()) + ":" + member.getValue().get())
        .collect(Collectors.joining(",", "{", "}"));
  }

  static <T> String array(Collection<T> values, Function<T, String> toJson) {
    return values.stream().map(toJson).collect(Collectors.joining(",", "[", "]"));
  }
}
