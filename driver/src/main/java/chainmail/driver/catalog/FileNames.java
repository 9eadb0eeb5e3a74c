package chainmail.driver.catalog;

import chainmail.io.store.Location;
import chainmail.io.store.Storage;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.GlobPattern;

/** Finds the files that a user names, and puts them in order. */
public final class FileNames {
  private static final Pattern PIECE = Pattern.compile("\\d+|\\D");

  /** Numbers count by their value, so n2 comes before n10. */
  public static final Comparator<String> NATURAL_ORDER =
      ((Comparator<String>) FileNames::compare).thenComparing(Comparator.naturalOrder());

  private FileNames() {}

  /** A file, the files in a folder, or those of everything that a glob matches. */
  public static List<Location> expand(Location typed) throws IOException {
    List<Location> files = new ArrayList<>();
    for (Location match : matches(typed)) {
      Storage storage = match.open();
      if (!storage.isFolder("")) {
        files.add(match);
        continue;
      }
      for (String name : storage.list("")) {
        if (!name.startsWith(".") && !storage.isFolder(name)) {
          files.add(child(match, name));
        }
      }
    }
    return files;
  }

  private static List<Location> matches(Location pattern) throws IOException {
    String address = pattern.address().replaceAll("(?<=[^:/])/+$", "");
    if (pattern.open().exists("")) {
      return List.of(pattern);
    } else if (!address.matches(".*[*?\\[{].*")) {
      return List.of();
    }
    int slash = address.lastIndexOf('/');
    String last = address.substring(slash + 1);
    GlobPattern glob = new GlobPattern(last);
    List<Location> matches = new ArrayList<>();
    for (Location folder : matches(pattern.other(address.substring(0, slash + 1)))) {
      for (String name : folder.open().isFolder("") ? folder.open().list("") : List.<String>of()) {
        if (glob.matches(name) && (last.startsWith(".") || !name.startsWith("."))) {
          matches.add(child(folder, name));
        }
      }
    }
    return matches;
  }

  private static Location child(Location folder, String name) {
    return folder.other(folder.address().replaceAll("/$", "") + "/" + name);
  }

  private static int compare(String left, String right) {
    List<String> a = PIECE.matcher(left).results().map(MatchResult::group).toList();
    List<String> b = PIECE.matcher(right).results().map(MatchResult::group).toList();
    for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
      int order =
          isNumber(a.get(i)) && isNumber(b.get(i))
              ? new BigInteger(a.get(i)).compareTo(new BigInteger(b.get(i)))
              : a.get(i).compareTo(b.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(a.size(), b.size());
  }

  private static boolean isNumber(String piece) {
    return piece.charAt(0) >= '0' && piece.charAt(0) <= '9';
  }
}
