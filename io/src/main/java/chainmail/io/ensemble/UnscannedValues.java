package chainmail.io.ensemble;

import chainmail.io.config.Numbers;
import chainmail.io.study.TheoryValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** A new ensemble may differ from a stored one only in what the study scans. */
final class UnscannedValues {
  /** Setting a path that matches the first pattern also moves those that match the second. */
  private static final Map<String, String> CONSEQUENCES =
      Map.of(
          "gauge_action|beta_convention|u0|c[012]", "c[012]",
          "colours|boundary\\.(eta|nu)", "boundary\\.(phi|lambda).*",
          "boundary\\.lambda(\\..*)?", "boundary\\.lambda_prime.*",
          "boundary\\.time", "boundary\\..*|fermion_boundary\\.t\\.theta",
          "fermions", "fermion_boundary\\..*");

  /** Other spellings of values that are compared anyway. */
  private static final String SPELLINGS =
      "gauge_action|beta_convention|boundary\\.(eta|nu)|.*\\.kappa|fermion_boundary\\..";

  private final List<Ensemble> stored;
  private final List<String> scanned;
  private final Map<String, Boolean> free = new HashMap<>();
  private final Set<Map<String, String>> known = new HashSet<>();

  UnscannedValues(List<Ensemble> stored, List<String> scanned) {
    this.stored = stored;
    this.scanned = scanned.stream().map(path -> path.replace(".kappa", ".mass")).toList();
  }

  /** Refuses each value that sets the new point apart from the nearest stored one. */
  void check(TheoryValues point, BiConsumer<String, String> refuse) {
    if (known.isEmpty()) {
      stored.forEach(ensemble -> known.add(fixedValues(ensemble.values())));
    }
    if (stored.isEmpty() || known.contains(fixedValues(point))) {
      return;
    }
    TheoryValues nearest =
        stored.stream()
            .map(Ensemble::values)
            .min(Comparator.comparingInt(values -> differences(values, point).size()))
            .orElseThrow();
    for (String path : asTyped(differences(nearest, point), nearest, point)) {
      refuse.accept("theory." + path, reason(path, nearest.text(path), point.text(path)));
    }
  }

  private static String reason(String path, String before, String now) {
    if (before.isEmpty() || now.isEmpty()) {
      return "differs from the stored study; to add the point, list both under points, or use"
          + " another --out";
    }
    String key = path.contains(".") ? '"' + path + '"' : path;
    return "is %s, but the stored study has %s; to add the point, write scan { %s = [%s, %s] }"
        .formatted(now, before, key, before, now);
  }

  private Map<String, String> fixedValues(TheoryValues values) {
    Map<String, String> fixed = new HashMap<>();
    for (String path : values.paths()) {
      if (!free.computeIfAbsent(path, this::isFree) && !followsAnother(path, values)) {
        Double real = values.reals().get(path);
        fixed.put(path, real == null ? values.text(path) : Numbers.format(Numbers.rounded(real)));
      }
    }
    return fixed;
  }

  private boolean isFree(String path) {
    for (String key : scanned) {
      boolean moved =
          CONSEQUENCES.entrySet().stream()
              .anyMatch(rule -> key.matches(rule.getKey()) && path.matches(rule.getValue()));
      if (moved || Scan.overlap(key, path)) {
        return true;
      }
    }
    return path.matches(SPELLINGS);
  }

  /** A primed coefficient follows the unprimed one, and one-loop coefficients follow the quarks. */
  private boolean followsAnother(String path, TheoryValues values) {
    if (path.equals("boundary.ct_prime") || path.equals("boundary.cf_prime")) {
      String unprimed = path.replace("_prime", "");
      return scanned.contains(unprimed) && values.number(path) == values.number(unprimed);
    }
    return (path.equals("c1") || path.equals("c2"))
        && values.text("gauge_action").equals("symanzik-one-loop")
        && scanned.stream().anyMatch(key -> key.matches("fermions(.*\\.(flavours|action))?"));
  }

  private List<String> differences(TheoryValues a, TheoryValues b) {
    Map<String, String> ours = fixedValues(a);
    Map<String, String> theirs = fixedValues(b);
    SortedSet<String> paths = a.paths();
    paths.addAll(b.paths());
    return paths.stream()
        .filter(path -> !ours.getOrDefault(path, "").equals(theirs.getOrDefault(path, "")))
        .toList();
  }

  /** The keys that the user most likely changed, without the values that merely follow them. */
  private static List<String> asTyped(List<String> paths, TheoryValues before, TheoryValues now) {
    List<String> keys = new ArrayList<>();
    for (String path : paths) {
      String kappa = path.replace(".mass", ".kappa");
      boolean kappaTyped =
          !now.text(kappa).isEmpty() && now.text(kappa).length() < now.text(path).length();
      boolean absent = now.text(path).isEmpty() || before.text(path).isEmpty();
      keys.add(absent && path.startsWith("fermion") ? "fermions" : kappaTyped ? kappa : path);
    }
    for (String cause :
        List.of(
            "colours",
            "boundary.time",
            "boundary.eta",
            "boundary.nu",
            "gauge_action",
            "beta_convention",
            "u0")) {
      boolean both = !before.text(cause).isEmpty() && !now.text(cause).isEmpty();
      if (both && !before.text(cause).equals(now.text(cause))) {
        String moved =
            CONSEQUENCES.entrySet().stream()
                .filter(rule -> cause.matches(rule.getKey()))
                .map(Map.Entry::getValue)
                .collect(Collectors.joining("|"));
        if (keys.removeIf(key -> key.matches(moved))) {
          keys.add(cause);
        }
      }
    }
    if (keys.contains("c1")) {
      keys.remove("c0");
    }
    for (String key : List.of("boundary.ct", "boundary.cf")) {
      if (keys.contains(key) && now.number(key) == now.number(key + "_prime")) {
        keys.remove(key + "_prime");
      }
    }
    return keys.stream().distinct().toList();
  }
}
