package chainmail.io.study;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The extents of a lattice as the user states them. Directions 0, 1, 2, 3 are t, x, y, z. */
public record Extents(int t, int x, int y, int z) implements Serializable {
  private static final String EXTENT = "0*([0-9]{1,9})";
  private static final String TIMES = " ?[xX×] ?";
  private static final Pattern EACH =
      Pattern.compile(String.join(TIMES, EXTENT, EXTENT, EXTENT, EXTENT));

  /** Each spelling, with the groups that hold t, x, y and z. */
  private static final Map<Pattern, List<Integer>> SPELLINGS =
      Map.of(
          EACH,
          List.of(1, 2, 3, 4),
          Pattern.compile(EXTENT + "\\^4"),
          List.of(1, 1, 1, 1),
          Pattern.compile(EXTENT + TIMES + EXTENT + "\\^3"),
          List.of(1, 2, 2, 2),
          Pattern.compile(EXTENT + "\\^3" + TIMES + EXTENT),
          List.of(2, 1, 1, 1));

  /** Reads 16x8x8x8 with time first, or 8^4, 16x8^3 and 8^3x16, where the cube is space. */
  public static Optional<Extents> parse(String text) {
    for (Map.Entry<Pattern, List<Integer>> spelling : SPELLINGS.entrySet()) {
      Matcher match = spelling.getKey().matcher(text.strip());
      if (match.matches()) {
        int[] n =
            spelling.getValue().stream().map(match::group).mapToInt(Integer::parseInt).toArray();
        return Optional.of(new Extents(n[0], n[1], n[2], n[3]));
      }
    }
    return Optional.empty();
  }

  public int along(int direction) {
    return switch (direction) {
      case 0 -> t;
      case 1 -> x;
      case 2 -> y;
      case 3 -> z;
      default -> throw new IllegalArgumentException("no direction " + direction);
    };
  }

  /** V3, the sites of one time slice. */
  public long spatialVolume() {
    return (long) x * y * z;
  }

  public long volume() {
    return t * spatialVolume();
  }

  /** The same space with another number of time slices. */
  public Extents withT(int slices) {
    return new Extents(slices, x, y, z);
  }

  @Override
  public String toString() {
    return t + "x" + x + "x" + y + "x" + z;
  }

  public int shortest() {
    return Math.min(Math.min(t, x), Math.min(y, z));
  }

  public int shortestInSpace() {
    return Math.min(x, Math.min(y, z));
  }
}
