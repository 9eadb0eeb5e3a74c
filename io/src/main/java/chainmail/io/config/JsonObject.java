package chainmail.io.config;

import com.typesafe.config.ConfigUtil;
import java.util.Collection;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes canonical JSON: keys sorted, no white space, numbers by {@link Numbers#format}. */
public final class JsonObject {
  /** Each value's toString is its JSON, so a nested object may still be filled after it is put. */
  private final SortedMap<String, Object> members = new TreeMap<>();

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
    members.put(key, value);
    return this;
  }

  public JsonObject putObjects(String key, Collection<JsonObject> values) {
    members.put(key, new Array(values));
    return this;
  }

  public <T> JsonObject putList(String key, Collection<T> values, Function<T, String> toJson) {
    return putJson(key, values.stream().map(toJson).collect(Collectors.joining(",", "[", "]")));
  }

  public JsonObject putTexts(String key, Collection<String> values) {
    return putList(key, values, ConfigUtil::quoteString);
  }

  public JsonObject putJson(String key, String json) {
    members.put(key, json);
    return this;
  }

  JsonObject remove(String key) {
    members.remove(key);
    return this;
  }

  public boolean isEmpty() {
    return members.isEmpty();
  }

  @Override
  public String toString() {
    return members.entrySet().stream()
        .map(member -> ConfigUtil.quoteString(member.getKey()) + ":" + member.getValue())
        .collect(Collectors.joining(",", "{", "}"));
  }

  private record Array(Collection<JsonObject> items) {
    @Override
    public String toString() {
      return items.stream().map(JsonObject::toString).collect(Collectors.joining(",", "[", "]"));
    }
  }
}
