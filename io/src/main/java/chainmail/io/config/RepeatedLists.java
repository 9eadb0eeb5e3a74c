package chainmail.io.config;

import chainmail.io.config.Statement.Syntax;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Finds the statements of one file by which HOCON would silently drop an earlier list. */
final class RepeatedLists {
  private final NavigableMap<String, Statement> latest = new TreeMap<>();

  /** Notes a statement, and says why it is refused if it is. */
  Optional<String> add(Statement now) {
    String key = now.key();
    if (now.form() == Syntax.OPTIONAL_REFERENCE) {
      return Optional.empty();
    }
    if (now.form() == Syntax.NULL) {
      latest.remove(key);
      latest.subMap(key + ".", key + "." + Character.MAX_VALUE).clear();
      return Optional.empty();
    }
    Statement typed = refersToList(now) ? asList(now) : now;
    Statement before = latest.put(key, typed);
    if (before == null || !drops(typed, before)) {
      return listAbove(now);
    }
    return Optional.of(
        now.buildsOnItself()
            ? "adds to the list of line %s only if it is spelt as there".formatted(before.line())
            : ("is set twice, which would drop the value of line %s; write one list, or add an"
                    + " entry with +=")
                .formatted(before.line()));
  }

  private static boolean drops(Statement now, Statement before) {
    if (now.buildsOnItself() && now.path().equals(before.path())) {
      return false;
    }
    return before.form() == Syntax.LIST
        || (now.form() == Syntax.LIST && before.form() != Syntax.SINGLE);
  }

  /** A key inside a list replaces the list, unless it is an entry's number in a quoted path. */
  private Optional<String> listAbove(Statement now) {
    String key = now.key();
    for (int dot = key.indexOf('.'); dot >= 0; dot = key.indexOf('.', dot + 1)) {
      Statement above = latest.get(key.substring(0, dot));
      if (above != null && above.form() == Syntax.LIST && !changesAnEntry(now, above)) {
        latest.remove(above.key());
        return Optional.of(
            "would drop the list %s of line %s; write the value into that list"
                .formatted(above.key(), above.line()));
      }
    }
    return Optional.empty();
  }

  private static boolean changesAnEntry(Statement now, Statement list) {
    int depth = Math.min(list.path().size(), now.path().size());
    return !now.path().subList(0, depth).equals(list.path())
        && now.key().substring(list.key().length()).matches("\\.[0-9].*");
  }

  private boolean refersToList(Statement now) {
    for (List<String> path : now.references()) {
      Statement target = latest.get(Statement.key(path));
      if (now.form() == Syntax.REFERENCE && target != null && target.form() == Syntax.LIST) {
        return true;
      }
    }
    return false;
  }

  private static Statement asList(Statement now) {
    return new Statement(now.path(), Syntax.LIST, now.references(), now.length(), now.line());
  }
}
