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
import com.typesafe.config.ConfigSyntax;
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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Turns HOCON text into {@link Node}s. docs/study-file.md lists the limits. */
public final class Hocon {
  public static final int MOST_BYTES = 4 << 20;
  private static final int MOST_VALUES = 1_000_000;
  private static final int MOST_LEVELS = 32;
  private static final int MOST_INCLUDES = 100;
  private static final String TOO_LARGE = "larger than the limit of " + (MOST_BYTES >> 20) + " MiB";

  private final String source;
  private final Map<String, Outline> outlines = new HashMap<>();
  private final Set<String> unspacedLists = new HashSet<>();
  private final List<String> finished = new ArrayList<>();
  private int valuesLeft;
  private int bytesLeft = MOST_BYTES;
  private int includesLeft = MOST_INCLUDES;

  private Hocon(String source, int mostValues) {
    this.source = source;
    valuesLeft = mostValues;
  }

  public static Node file(Path file) {
    Hocon reader = new Hocon(file.toString(), MOST_VALUES);
    return reader.resolve(() -> reader.parseFile(file));
  }

  /** Text of any size, named {@code source} in faults; it includes from the working folder. */
  public static Node text(String text, String source) {
    Hocon reader = new Hocon(source, Integer.MAX_VALUE);
    return reader.resolve(() -> reader.parse(text, Path.of(""), source));
  }

  /** JSON that we wrote ourselves, and so needs no check of its typing. */
  public static Node json(String json, String source) {
    Hocon reader = new Hocon(source, Integer.MAX_VALUE);
    reader.outlines.put(source, new Outline("", source));
    ConfigParseOptions options =
        ConfigParseOptions.defaults().setOriginDescription(source).setSyntax(ConfigSyntax.JSON);
    return reader.resolve(() -> ConfigFactory.parseString(json, options));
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

  private Node resolve(Supplier<Config> parser) {
    try {
      Config config = parser.get();
      if (!config.isResolved() && Substitutions.exceed(MOST_BYTES, config.root())) {
        throw refusal(source, 0, "", "its substitutions make it " + TOO_LARGE);
      }
      return convert(config.resolve().root(), "", 0);
    } catch (ConfigException e) {
      throw refusal(e);
    } catch (StackOverflowError e) {
      throw refusal(source, 0, "", "nested deeper than the limit of " + MOST_LEVELS);
    }
  }

  private Config parseFile(Path file) {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(bytesLeft + 1);
    } catch (NoSuchFileException e) {
      throw refusal(file.toString(), 0, "", "no such file");
    } catch (IOException e) {
      throw refusal(file.toString(), 0, "", "cannot be read: " + e);
    }
    bytesLeft -= bytes.length;
    if (bytesLeft < 0) {
      throw refusal(source, 0, "", "with its includes, " + TOO_LARGE);
    }
    String text = new String(bytes, StandardCharsets.UTF_8);
    if (text.indexOf('\0') >= 0) {
      throw refusal(file.toString(), 0, "", "is UTF-16 or binary; save it as UTF-8 text");
    }
    return parse(text, file.resolveSibling(""), file.toString());
  }

  private Config parse(String text, Path folder, String name) {
    Outline outline = new Outline(text.replace("\r\n", "\n").replace('\r', '\n'), name);
    outline.faults().throwIfAny();
    outlines.put(name, outline);
    unspacedLists.addAll(outline.unspacedLists());
    Config config =
        ConfigFactory.parseString(
            outline.forParser(),
            ConfigParseOptions.defaults()
                .setOriginDescription(name)
                .setIncluder(new LocalIncluder(folder, name)));
    finished.add(name);
    return config;
  }

  /** The library's message begins with the origin, which a fault holds apart. */
  private BadStudyException refusal(ConfigException e) {
    if (e.origin() == null) {
      return refusal(source, 0, "", e.getMessage());
    }
    Node.Place place = place(e.origin());
    String reason = e.getMessage().substring((e.origin().description() + ": ").length());
    Fault unnamed = new Fault(place.file(), place.line(), "", reason);
    return new BadStudyException(List.of(outlines.get(place.file()).syntaxError().orElse(unnamed)));
  }

  private Node convert(ConfigValue value, String key, int depth) {
    Node.Place place = place(value.origin());
    if (--valuesLeft < 0 || depth > MOST_LEVELS) {
      throw refusal(
          place.file(),
          place.line(),
          key,
          "beyond the limit of " + MOST_VALUES + " values nested " + MOST_LEVELS + " deep");
    }
    if (value instanceof ConfigObject object) {
      return convertObject(object, key, place, depth);
    }
    if (value instanceof ConfigList list) {
      List<Node> items = list.stream().map(v -> convert(v, key + ".*", depth + 1)).toList();
      boolean unspaced =
          items.stream().allMatch(Node.Text.class::isInstance)
              && unspacedLists.contains(String.join(",", items.stream().map(Node::show).toList()));
      return new Node.Items(items, place, unspaced);
    }
    if (value.valueType() == ConfigValueType.NULL) {
      return new Node.Absent(place);
    }
    return new Node.Text(value.atKey("typed").getString("typed"), place);
  }

  private Node convertObject(ConfigObject object, String key, Node.Place place, int depth) {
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
      Node value = convert(entry.getValue(), Section.join(key, path), depth + levels);
      fields.merge(parts[0], parts.length == 1 ? value : Node.at(parts[1], value), this::merge);
    }
    return new Node.Fields(
        fields, place, outlines.get(place.file()).repeatedObjects().contains(key));
  }

  /** Two spellings of one key: the later line wins, and a file wins over those that it includes. */
  private Node merge(Node earlier, Node later) {
    boolean included =
        finished.indexOf(later.place().file()) < finished.indexOf(earlier.place().file());
    return included ? later.with(earlier) : earlier.with(later);
  }

  /** A value that is merged from several files counts as the including one's. */
  private Node.Place place(ConfigOrigin origin) {
    String file = origin.withLineNumber(-1).description();
    return outlines.containsKey(file)
        ? Node.Place.of(file, origin.lineNumber())
        : Node.Place.of(source, 0);
  }

  private static BadStudyException refusal(String file, int line, String key, String reason) {
    return new BadStudyException(List.of(new Fault(file, line, key, reason)));
  }

  /** Includes local files, relative to the including one, and nothing else. */
  private final class LocalIncluder
      implements ConfigIncluder, ConfigIncluderFile, ConfigIncluderURL, ConfigIncluderClasspath {
    private final Path folder;
    private final String including;

    LocalIncluder(Path folder, String including) {
      this.folder = folder;
      this.including = including;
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
            including, 0, "include", "more than " + MOST_INCLUDES + " files, or a cycle: " + name);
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
      return refusal(including, 0, "include", "reads local files only, not " + name);
    }
  }
}
