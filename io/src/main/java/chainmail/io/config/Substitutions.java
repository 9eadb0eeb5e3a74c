package chainmail.io.config;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigValue;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Estimates how long a file is once its substitutions are written out. Those that build on each
 * other grow exponentially, and the parser would not come back from them.
 */
final class Substitutions {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{\\??([^}]*+)}");

  /** By path, the text of every value that is no plain object. Each path ends in a dot. */
  private final NavigableMap<String, String> texts = new TreeMap<>();

  private final Map<String, Double> lengths = new HashMap<>();

  private Substitutions() {}

  static double expandedLength(ConfigObject root) {
    Substitutions file = new Substitutions();
    file.collect("", root);
    return file.length("");
  }

  private void collect(String path, ConfigValue value) {
    try {
      if (value instanceof ConfigObject object) {
        object.forEach((key, child) -> collect(path + key + ".", child));
        return;
      }
    } catch (ConfigException.NotResolved mergedWithASubstitution) {
      // Its text shows both parts.
    }
    texts.put(path, value.render(ConfigRenderOptions.concise()));
  }

  /** Of all at or below a path. A value that refers to itself counts once. */
  private double length(String path) {
    Double known = lengths.putIfAbsent(path, 0.0);
    if (known != null) {
      return known;
    }
    String above = texts.floorKey(path);
    String from = above != null && path.startsWith(above) ? above : path;
    double length = 0;
    for (String text : texts.subMap(from, from + Character.MAX_VALUE).values()) {
      length += text.length();
      for (var reference : REFERENCE.matcher(text).results().toList()) {
        length += length(reference.group(1).replace("\"", "") + ".");
      }
    }
    lengths.put(path, length);
    return length;
  }
}
