package chainmail.io.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Keys and keywords match in any letter case, and - equals _. */
public final class Spelling {
  private Spelling() {}

  public static String normal(String word) {
    return word.strip().toLowerCase(Locale.ROOT).replace('-', '_');
  }

  /** The keyword of an enum constant: EXP_CLOVER is exp-clover. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The valid spelling with the smallest edit distance; {@code valid} must not be empty. */
  public static String nearest(String word, Collection<String> valid) {
    return valid.stream()
        .min(Comparator.comparingInt(other -> distance(normal(word), normal(other))))
        .orElseThrow();
  }

  /** Edit distance, in which a swap of neighbours counts once. */
  private static int distance(String typed, String b) {
    String a = typed.substring(0, Math.min(typed.length(), 100));
    int[][] d = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          d[i][j] = i + j;
          continue;
        }
        int change = a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1;
        d[i][j] = Math.min(d[i - 1][j - 1] + change, Math.min(d[i - 1][j], d[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          d[i][j] = Math.min(d[i][j], d[i - 2][j - 2] + 1);
        }
      }
    }
    return d[a.length()][b.length()];
  }
}
