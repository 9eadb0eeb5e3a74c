package chainmail.io.su2hmc;

import chainmail.io.BadInputException;
import chainmail.io.ensemble.StudyReader;
import chainmail.io.study.Extents;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** su2hmc's input file: twelve numbers separated by white space, then anything. */
public final class Midout {
  private static final int MAX_BYTES = 1 << 16;
  private static final Pattern WORD = Pattern.compile("[^\\s\\h\\uFEFF]+");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?([0-9]{1,30}(\\.[0-9]{0,30})?|\\.[0-9]{1,30})([eEdD][+-]?[0-9]{1,3})?");
  private static final BigDecimal TWO = BigDecimal.valueOf(2);
  private static final String STUDY =
      """
      # Imported from su2hmc.
      theory {
        colours = 2
        lattice { t = %s, x = %s, y = %s, z = %s }
        beta = %s
        fermions = [{
          action = %s
          flavours = 2
          kappa = %s
          csw = %s  # half of su2hmc's c_sw
          mu = %s
          diquark_source = %s
        }]
      }

      chains = 1
      start = %s
      thermalise = 0
      trajectories = %s
      save_every = %s

      update {
        length = %s  # 2 dt stepl: su2hmc's generators are twice ours
        integrator = omelyan2  # su2hmc's default
        steps = %s
      }
      """;
  private static final String MEASURE = "\nmeasure = [{ kind = condensates, every = 1 }]\n";

  /** The numbers in the file's order, under su2hmc's names. */
  private enum Key {
    DT,
    BETA,
    AKAPPA,
    JQQ,
    C_SW,
    FMU,
    ANF,
    STEPL,
    NTRAJ,
    ISTART,
    ICHECK,
    IREAD;

    @Override
    public String toString() {
      int position = List.of(values()).indexOf(this) + 1;
      return "number " + position + " (" + name().toLowerCase(Locale.ROOT) + ")";
    }
  }

  private final Path path;
  private final Map<Key, BigDecimal> values = new EnumMap<>(Key.class);

  private Midout(Path path, String text) {
    this.path = path;
    if (text.indexOf('\0') >= 0) {
      throw new BadInputException(path + ": is UTF-16 or binary; save it as plain text");
    }
    List<MatchResult> words = WORD.matcher(text).results().limit(Key.values().length).toList();
    for (Key key : Key.values()) {
      int found = values.size();
      if (found == words.size()) {
        throw new BadInputException(
            path + ": too few numbers: found " + found + " of 12, so " + key + " is missing");
      }
      values.put(key, parse(key, words.get(found), text));
    }
  }

  public static Midout read(Path path) {
    try (InputStream in = Files.newInputStream(path)) {
      return new Midout(path, new String(in.readNBytes(MAX_BYTES), StandardCharsets.UTF_8));
    } catch (NoSuchFileException e) {
      throw new BadInputException(path + ": no such file", e);
    } catch (IOException e) {
      throw new BadInputException(path + ": cannot be read: " + e.getMessage(), e);
    }
  }

  /** The text of the equivalent study, whose settings have passed the study reader. */
  public String toStudy(Extents lattice) {
    String settings =
        STUDY.formatted(
            lattice.t(),
            lattice.x(),
            lattice.y(),
            lattice.z(),
            plain(Key.BETA),
            isZero(Key.C_SW) ? "wilson" : "clover",
            plain(Key.AKAPPA),
            plain(values.get(Key.C_SW).divide(TWO)),
            plain(Key.FMU),
            plain(Key.JQQ),
            start(lattice),
            plain(Key.NTRAJ),
            plain(Key.ICHECK),
            plain(values.get(Key.DT).multiply(values.get(Key.STEPL)).multiply(TWO)),
            plain(Key.STEPL));
    try {
      new StudyReader(List.of()).parse(settings);
    } catch (BadInputException e) {
      String faults = e.getMessage().replaceAll("study\\.conf(:\\d+)?: ", "");
      throw new BadInputException(path + " on " + lattice + " gives no valid study: " + faults, e);
    }
    return settings + MEASURE;
  }

  private String start(Extents lattice) {
    if (isZero(Key.IREAD)) {
      return isZero(Key.ISTART) ? "cold" : "hot";
    }
    String name =
        "config"
            + digits(".b", Key.BETA, 2, 3)
            + digits("k", Key.AKAPPA, 4, 4)
            + digits("mu", Key.FMU, 3, 4)
            + digits("j", Key.JQQ, 3, 3)
            + (isZero(Key.C_SW) ? "" : digits("c", Key.C_SW, 2, 3))
            + String.format(Locale.ROOT, "s%02dt%02d", lattice.x(), lattice.t())
            + digits(".", Key.IREAD, 0, 6);
    return "{ file = \"" + name + "\" }  # beside this file; trajectories count from 1 again";
  }

  /** One part of the name that su2hmc gives a gauge file. */
  private String digits(String label, Key key, int decimals, int width) {
    BigDecimal rounded = values.get(key).movePointRight(decimals).setScale(0, RoundingMode.HALF_UP);
    return String.format(Locale.ROOT, "%s%0" + width + "d", label, rounded.toBigInteger());
  }

  private BigDecimal parse(Key key, MatchResult word, String text) {
    String typed = word.group();
    String cause = "must be a number" + (typed.contains(",") ? ", without commas" : "");
    if (NUMBER.matcher(typed).matches()) {
      BigDecimal value = new BigDecimal(typed.replaceAll("[dD]", "e"));
      boolean positive = List.of(Key.DT, Key.AKAPPA, Key.STEPL, Key.NTRAJ).contains(key);
      boolean count = key.compareTo(Key.STEPL) >= 0;
      if (count && value.stripTrailingZeros().scale() > 0) {
        cause = "must be a whole number";
      } else if (positive && value.signum() <= 0) {
        cause = "must be positive";
      } else if (count && value.signum() < 0) {
        cause = "must not be negative";
      } else {
        return value;
      }
    }
    long line = text.substring(0, word.end()).lines().count();
    String shown = typed.substring(0, Math.min(typed.length(), 40));
    throw new BadInputException(
        "%s:%s: %s of 12 %s, but is '%s'".formatted(path, line, key, cause, shown));
  }

  private boolean isZero(Key key) {
    return values.get(key).signum() == 0;
  }

  private String plain(Key key) {
    return plain(values.get(key));
  }

  private static String plain(BigDecimal value) {
    return value.stripTrailingZeros().toPlainString();
  }
}
