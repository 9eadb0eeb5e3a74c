package chainmail.io.config;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigIncludeContext;
import com.typesafe.config.ConfigIncluder;
import com.typesafe.config.ConfigIncluderClasspath;
import com.typesafe.config.ConfigIncluderFile;
import com.typesafe.config.ConfigIncluderURL;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns HOCON text into {@link Node}s. */
public final class Hocon {
  /** HOCON reserves +, so it is taken out of +0.5 and 1.0d+3. Quoted text is matched to skip it. */
  private static final Pattern PLUS =
      Pattern.compile("(\"(?:[^\"\\\\\\n]++|\\\\.)*+\")|(?<=[=:\\[,\\s]|[0-9.][dD])\\+(?=[0-9.])");

  private static final Pattern DECIMAL_COMMA =
      Pattern.compile("([\\w.\"-]++)\\s*[=:]\\s*(-?[0-9]+,[0-9]+)(?![\\w.]*\\s*[=:])");
  private static final Pattern LATTICE =
      Pattern.compile("([0-9]+) ?[xX×] ?([0-9]+) ?[xX×] ?([0-9]+) ?[xX×] ?([0-9]+)");
  private static final Pattern ORIGIN = Pattern.compile("^merge of |: [0-9]+(-[0-9]+)?(,.*)?$");

  private static final String TOO_LARGE =
      "larger than the limit of " + (Limits.FILE_BYTES >> 20) + " MiB";

  private final Map<ConfigOrigin, Node.Place> places = new HashMap<>();
  private int valuesLeft;
  private int includesLeft = Limits.INCLUDES;

  private Hocon(int maxValues) {
    valuesLeft = maxValues;
  }

  public static Node file(Path file) {
    Hocon reader = new Hocon(Limits.VALUES);
    return reader.resolve(file.toString(), () -> reader.parseFile(file));
  }

  /** Text of any size, named {@code source} in faults; it includes from the working folder. */
  public static Node text(String text, String source) {
    Hocon reader = new Hocon(Integer.MAX_VALUE);
    return reader.resolve(source, () -> reader.parse(text, Path.of(""), source));
  }

  /** One KEY=VALUE of the command line. A value that is no list, object or string is plain text. */
  public static Node setting(String setting) {
    String source = Node.Place.COMMAND_LINE + setting;
    String[] parts = setting.split("=", 2);
    if (parts.length < 2 || parts[0].isBlank() || parts[1].isBlank()) {
      throw refusal(source, 0, "", "expected KEY=VALUE, such as theory.beta=2.3");
    }
    String value = parts[1].strip();
    boolean isHocon = "[{\"".indexOf(value.charAt(0)) >= 0 || value.equals("null");
    String key = ConfigUtil.quoteString(parts[0].replace("\"", "").strip());
    return text(key + " = " + (isHocon ? value : ConfigUtil.quoteString(value)), source);
  }

  private Node resolve(String source, Supplier<Config> parser) {
    try {
      Config config = parser.get();
      if (!config.isResolved() && Substitutions.expandedLength(config.root()) > Limits.FILE_BYTES) {
        throw refusal(source, 0, "", "its substitutions make it " + TOO_LARGE);
      }
      return convert(config.resolve().root(), "", 0);
    } catch (ConfigException e) {
      Node.Place place = e.origin() == null ? new Node.Place(source, 0) : place(e.origin());
      throw refusal(place.file(), place.line(), "", reason(e));
    } catch (StackOverflowError e) {
      throw refusal(source, 0, "", "nested deeper than the limit of " + Limits.NESTING);
    }
  }

  private Config parseFile(Path file) {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(Limits.FILE_BYTES + 1);
    } catch (NoSuchFileException e) {
      throw refusal(file.toString(), 0, "", "no such file");
    } catch (IOException e) {
      throw refusal(file.toString(), 0, "", "cannot be read: " + e);
    }
    if (bytes.length > Limits.FILE_BYTES) {
      throw refusal(file.toString(), 0, "", TOO_LARGE);
    }
    String text = new String(bytes, StandardCharsets.UTF_8);
    if (text.indexOf('\0') >= 0) {
      throw refusal(file.toString(), 0, "", "is UTF-16 or binary; save it as UTF-8 text");
    }
    return parse(text, file.resolveSibling(""), file.toString());
  }

  private Config parse(String text, Path folder, String source) {
    String lines = text.replace("\r\n", "\n").replace('\r', '\n');
    String plain = lines.contains("+") ? PLUS.matcher(lines).replaceAll("$1") : lines;
    ConfigParseOptions options =
        ConfigParseOptions.defaults()
            .setOriginDescription(source)
            .setIncluder(new LocalIncluder(folder, source));
    try {
      return ConfigFactory.parseString(plain, options);
    } catch (ConfigException.Parse e) {
      throw new BadStudyException(syntaxFaults(plain, source, e));
    }
  }

  /** The parser stops at its first fault, and knows nothing of decimal commas. */
  private static List<Fault> syntaxFaults(String text, String source, ConfigException e) {
    List<Fault> faults = new ArrayList<>();
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      String code = lines.get(i).split("#|//", 2)[0];
      Matcher comma = DECIMAL_COMMA.matcher(code.substring(0, Math.min(code.length(), 1000)));
      while (comma.find()) {
        faults.add(new Fault(source, i + 1, comma.group(1), Numbers.whyNotANumber(comma.group(2))));
      }
      if (code.contains("/g^2") && !code.contains("/g^2\"")) {
        faults.add(new Fault(source, i + 1, "beta_convention", "needs its quotes: \"10/g^2\""));
      }
    }
    int line = e.origin() == null ? 0 : place(e.origin()).line();
    return faults.isEmpty() ? List.of(new Fault(source, line, "", reason(e))) : faults;
  }

  private static String reason(ConfigException e) {
    String prefix = e.origin() == null ? "" : e.origin().description() + ": ";
    return String.valueOf(e.getMessage())
        .replace(prefix, "")
        .replace("expecting a close parentheses ')' here, not:", "unexpected") // Said of any key.
        .replaceFirst(", or you may be able to rename the file .properties rather than .conf", "");
  }

  private Node convert(ConfigValue value, String key, int depth) {
    Node.Place place = places.computeIfAbsent(value.origin(), Hocon::place);
    if (--valuesLeft < 0 || depth > Limits.NESTING) {
      throw refusal(
          place.file(),
          place.line(),
          key,
          "beyond the limit of " + Limits.VALUES + " values nested " + Limits.NESTING + " deep");
    }
    if (value instanceof ConfigObject object) {
      return convertObject(object, place, depth);
    }
    if (value instanceof ConfigList list) {
      return new Node.Items(list.stream().map(v -> convert(v, key, depth + 1)).toList(), place);
    }
    if (value.valueType() == ConfigValueType.NULL) {
      return new Node.Absent(place);
    }
    String text = value.atKey("typed").getString("typed");
    if (!key.endsWith("lattice")) {
      return new Node.Text(text, place);
    }
    Matcher extents = LATTICE.matcher(text.strip());
    if (extents.matches()) {
      Map<String, Node> fields = new LinkedHashMap<>();
      for (int mu = 0; mu < 4; mu++) {
        fields.put("txyz".substring(mu, mu + 1), new Node.Text(extents.group(mu + 1), place));
      }
      return new Node.Fields(fields, place);
    }
    return new Node.Text(text, place);
  }

  private Node convertObject(ConfigObject object, Node.Place place, int depth) {
    List<Map.Entry<String, ConfigValue>> entries = new ArrayList<>(object.entrySet());
    entries.sort(
        Comparator.<Map.Entry<String, ConfigValue>>comparingInt(
                entry -> entry.getValue().origin().lineNumber())
            .thenComparing(Map.Entry::getKey));
    Map<String, Node> fields = new LinkedHashMap<>();
    for (Map.Entry<String, ConfigValue> entry : entries) {
      String path = Spelling.normal(entry.getKey());
      String[] parts = path.split("\\.", 2);
      int levels = (int) path.chars().filter(c -> c == '.').count() + 1;
      Node value = convert(entry.getValue(), path, depth + levels);
      fields.merge(parts[0], parts.length == 1 ? value : Node.at(parts[1], value), Node::with);
    }
    return new Node.Fields(fields, place);
  }

  private static Node.Place place(ConfigOrigin origin) {
    String file = ORIGIN.matcher(origin.description()).replaceAll("");
    Node.Place place = new Node.Place(file, Math.max(0, origin.lineNumber()));
    return place.isCommandLine() ? new Node.Place(file, 0) : place;
  }

  private static BadStudyException refusal(String file, int line, String key, String reason) {
    return new BadStudyException(List.of(new Fault(file, line, key, reason)));
  }

  /** Includes local files, relative to the including one, and nothing else. */
  private final class LocalIncluder
      implements ConfigIncluder, ConfigIncluderFile, ConfigIncluderURL, ConfigIncluderClasspath {
    private final Path folder;
    private final String source;

    LocalIncluder(Path folder, String source) {
      this.folder = folder;
      this.source = source;
    }

    @Override
    public ConfigIncluder withFallback(ConfigIncluder fallback) {
      return this;
    }

    @Override
    public ConfigObject include(ConfigIncludeContext context, String name) {
      if (name.contains("://")) {
        throw notLocal(name);
      }
      if (--includesLeft < 0) {
        throw refusal(
            source, 0, "include", "more than " + Limits.INCLUDES + " files, or a cycle: " + name);
      }
      return parseFile(folder.resolve(name)).root();
    }

    @Override
    public ConfigObject includeFile(ConfigIncludeContext context, File file) {
      return include(context, file.getPath());
    }

    @Override
    public ConfigObject includeURL(ConfigIncludeContext context, URL url) {
      throw notLocal(url.toString());
    }

    @Override
    public ConfigObject includeResources(ConfigIncludeContext context, String name) {
      throw notLocal(name);
    }

    private BadStudyException notLocal(String name) {
      return refusal(source, 0, "include", "reads local files only, not " + name);
    }
  }
}
