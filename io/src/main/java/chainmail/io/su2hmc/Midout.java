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
  private enum Parameter {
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
  private final Map<Parameter, BigDecimal> values = new EnumMap<>(Parameter.class);

  private Midout(Path path, String text) {
    this.path = path;
    if (text.indexOf('\0') >= 0) {
      throw new BadInputException(path + ": is UTF-16 or binary; save it as plain text");
    }
    List<MatchResult> words =
        WORD.matcher(text).results().limit(Parameter.values().length).toList();
    for (Parameter key : Parameter.values()) {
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
            plain(Parameter.BETA),
            isZero(Parameter.C_SW) ? "wilson" : "clover",
            plain(Parameter.AKAPPA),
            plain(values.get(Parameter.C_SW).divide(TWO)),
            plain(Parameter.FMU),
            plain(Parameter.JQQ),
            start(lattice),
            plain(Parameter.NTRAJ),
            plain(Parameter.ICHECK),
            plain(values.get(Parameter.DT).multiply(values.get(Parameter.STEPL)).multiply(TWO)),
            plain(Parameter.STEPL));
    try {
      new StudyReader(List.of()).parse(settings);
    } catch (BadInputException e) {
      String faults = e.getMessage().replaceAll("study\\.conf(:\\d+)?: ", "");
      throw new BadInputException(path + " on " + lattice + " gives no valid study: " + faults, e);
    }
    return settings + MEASURE;
  }

  private String start(Extents lattice) {
    if (isZero(Parameter.IREAD)) {
      return isZero(Parameter.ISTART) ? "cold" : "hot";
    }
    String name =
        "config"
            + digits(".b", Parameter.BETA, 2, 3)
            + digits("k", Parameter.AKAPPA, 4, 4)
            + digits("mu", Parameter.FMU, 3, 4)
            + digits("j", Parameter.JQQ, 3, 3)
            + (isZero(Parameter.C_SW) ? "" : digits("c", Parameter.C_SW, 2, 3))
            + String.format(Locale.ROOT, "s%02dt%02d", lattice.x(), lattice.t())
            + digits(".", Parameter.IREAD, 0, 6);
    return "{ file = \"" + name + "\" }  # beside this file; trajectories count from 1 again";
  }

  /** One part of the name that su2hmc gives a gauge file. */
  private String digits(String label, Parameter key, int decimals, int width) {
    BigDecimal rounded = values.get(key).movePointRight(decimals).setScale(0, RoundingMode.HALF_UP);
    return String.format(Locale.ROOT, "%s%0" + width + "d", label, rounded.toBigInteger());
  }

  private BigDecimal parse(Parameter key, MatchResult word, String text) {
    String typed = word.group();
    String cause = "must be a number" + (typed.contains(",") ? ", without commas" : "");
    if (NUMBER.matcher(typed).matches()) {
      BigDecimal value = new BigDecimal(typed.replaceAll("[dD]", "e"));
      boolean positive =
          List.of(Parameter.DT, Parameter.AKAPPA, Parameter.STEPL, Parameter.NTRAJ).contains(key);
      boolean count = key.compareTo(Parameter.STEPL) >= 0;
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

  private boolean isZero(Parameter key) {
    return values.get(key).signum() == 0;
  }

  private String plain(Parameter key) {
    return plain(values.get(key));
  }

  private static String plain(BigDecimal value) {
    return value.stripTrailingZeros().toPlainString();
  }
}
