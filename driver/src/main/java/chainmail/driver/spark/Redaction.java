package chainmail.driver.spark;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * Hides secrets as Spark does: the value of each setting whose key or value matches {@code
 * spark.redaction.regex}. The password in a URL is hidden too.
 */
public final class Redaction {
  public static final String MASK = "*********(redacted)";

  private static final String PATTERN_KEY = "spark.redaction.regex";
  private static final Pattern SPARKS_PATTERN =
      Pattern.compile("(?i)secret|password|token|access[.]?key");
  private static final Pattern SETTING = Pattern.compile("(?s)(spark\\.[^=\\s]+)[=\\s](.+)");
  private static final Pattern URL_PASSWORD = Pattern.compile("(://[^/:@\\s]+:)[^@\\s]+@");

  /** A shorter value is hidden only after its key, since it may well be a part of any word. */
  private static final int SHORTEST_ALONE = 6;

  /** The longest value first, as it may contain another. */
  private final List<Map.Entry<String, String>> secrets;

  private Redaction(List<Map.Entry<String, String>> settings) {
    List<Pattern> patterns = new ArrayList<>(List.of(SPARKS_PATTERN));
    settings.stream()
        .filter(setting -> setting.getKey().equals(PATTERN_KEY))
        .forEach(setting -> patterns.add(compile(setting.getValue())));
    secrets =
        settings.stream()
            .filter(s -> !s.getKey().equals(PATTERN_KEY) && !s.getValue().isEmpty())
            .filter(
                s ->
                    patterns.stream()
                        .anyMatch(
                            p -> p.matcher(s.getKey()).find() || p.matcher(s.getValue()).find()))
            .sorted(Comparator.comparingInt(s -> -s.getValue().length()))
            .toList();
  }

  /** For the settings of spark-submit, those given, and any in the words of a command line. */
  public static Redaction of(Collection<String> words, Map<String, String> given) {
    List<Map.Entry<String, String>> settings = new ArrayList<>(given.entrySet());
    Stream<String> submitted =
        System.getProperties().stringPropertyNames().stream()
            .filter(key -> key.startsWith("spark."))
            .map(key -> key + "=" + System.getProperty(key));
    Stream.concat(submitted, words.stream())
        .map(SETTING::matcher)
        .filter(Matcher::find)
        .forEach(found -> settings.add(Map.entry(found.group(1), found.group(2))));
    return new Redaction(settings);
  }

  /** A pattern with a typing error matches everything, so that it lets no secret through. */
  private static Pattern compile(String regex) {
    try {
      return Pattern.compile(regex);
    } catch (PatternSyntaxException e) {
      return Pattern.compile("");
    }
  }

  /** A word of a command, in which nothing but settings and passwords changes. */
  public String word(String word) {
    String hidden = word;
    for (Map.Entry<String, String> secret : secrets) {
      String key = secret.getKey();
      hidden = hidden.replace(key + "=" + secret.getValue(), key + "=" + MASK);
    }
    return URL_PASSWORD.matcher(hidden).replaceAll("$1" + MASK + "@");
  }

  /** A message or a stack trace, which may quote a value without its key. */
  public String text(String text) {
    String hidden = word(text);
    for (Map.Entry<String, String> secret : secrets) {
      if (secret.getValue().length() >= SHORTEST_ALONE) {
        hidden = hidden.replace(secret.getValue(), MASK);
      }
    }
    return hidden;
  }

  /** A command as the table {@code runs} holds it; version 0.1.0 stored secrets there. */
  public static String ofStoredCommand(String command) {
    Pattern shellWord = Pattern.compile("(?:'[^']*+'|\\\\'|[^\\s'])++");
    List<String> words = shellWord.matcher(command).results().map(r -> r.group()).toList();
    List<String> bare = words.stream().map(w -> w.replaceAll("(?s)^'(.*)'$", "$1")).toList();
    return of(bare, Map.of()).word(command);
  }
}
