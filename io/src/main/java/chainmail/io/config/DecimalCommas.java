package chainmail.io.config;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells [1,9, 2,3], in which commas have split 1.9 and 2.3, from lists such as [1,2,3]. */
public final class DecimalCommas {
  private static final Pattern NUMBER = Pattern.compile("[-+−]?[0-9]{1,15},[0-9][^\\s,.;]*");
  private static final Pattern PLAIN_NUMBER = Pattern.compile("-?[0-9]{1,15},[0-9]{1,15}");
  private static final Pattern NEVER_TWO = Pattern.compile("[-−]0,.*|.*,0[0-9].*");
  private static final Pattern GAP = Pattern.compile(",?[\\s;][\\s;,]*+");

  private DecimalCommas() {}

  /** Whether this is one number with a decimal comma. */
  static boolean isNumber(String text) {
    return NUMBER.matcher(text).matches();
  }

  /** The stretches of a list's text that have no space in them. */
  static List<String> runs(String text) {
    return Arrays.stream(GAP.split(text + " ")).filter(run -> !run.isEmpty()).toList();
  }

  /**
   * The fault of a list whose typing gives it away: some commas have a space and others do not, or
   * the halves are no numbers that anyone would write, as in [0,05].
   */
  static Optional<String> inTyping(List<String> runs) {
    List<String[]> items = runs.stream().map(run -> run.split(",")).toList();
    boolean wrapped = items.stream().anyMatch(run -> run.length > 2 && run.length % 2 == 1);
    if (runs.size() > 1 && !wrapped) {
      Optional<String> pair = runs.stream().filter(DecimalCommas::isNumber).findFirst();
      if (pair.isPresent()) {
        return pair.map(DecimalCommas::reason);
      }
    }
    return items.stream()
        .flatMap(run -> IntStream.range(1, run.length).mapToObj(i -> run[i - 1] + "," + run[i]))
        .filter(pair -> isNumber(pair) && NEVER_TWO.matcher(pair).matches())
        .findFirst()
        .map(DecimalCommas::reason);
  }

  /**
   * The fault of a list of real numbers without any space that makes more sense in pairs: each
   * begins with 0, as in [0,5], or only the pairs are in order, as in [1,9,2,3].
   */
  public static Optional<String> inReals(Node node) {
    if (!(node instanceof Node.Items list) || !list.unspaced() || list.items().size() % 2 != 0) {
      return Optional.empty();
    }
    List<String> items = list.items().stream().map(Node::show).toList();
    List<String> pairs = new ArrayList<>();
    for (int i = 0; i < items.size(); i += 2) {
      pairs.add(items.get(i) + "," + items.get(i + 1));
    }
    if (pairs.isEmpty() || !pairs.stream().allMatch(PLAIN_NUMBER.asMatchPredicate())) {
      return Optional.empty();
    }
    boolean fractions = pairs.stream().allMatch(p -> p.startsWith("0,") && !p.equals("0,0"));
    boolean oneSign = pairs.stream().map(pair -> pair.startsWith("-")).distinct().count() == 1;
    return fractions || (oneSign && isInOrder(pairs) && !isInOrder(items))
        ? Optional.of(reason(pairs.get(0)))
        : Optional.empty();
  }

  private static boolean isInOrder(List<String> texts) {
    double[] x = texts.stream().mapToDouble(t -> Double.parseDouble(t.replace(',', '.'))).toArray();
    return IntStream.range(1, x.length).allMatch(i -> x[i - 1] <= x[i])
        || IntStream.range(1, x.length).allMatch(i -> x[i - 1] >= x[i]);
  }

  private static String reason(String pair) {
    return "%s looks like a decimal comma; write %s, or %s for two numbers"
        .formatted(pair, pair.replace(',', '.'), pair.replace(",", ", "));
  }
}
