package chainmail.io.ensemble;

import chainmail.io.config.JsonObject;
import chainmail.io.config.Node;
import chainmail.io.config.Numbers;
import chainmail.io.config.Section;
import chainmail.io.config.Spelling;
import chainmail.io.study.TheoryKeys;
import chainmail.io.study.TheoryValues;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** A choice of ensembles by values of their theory. All conditions must hold. */
public record Where(List<Condition> conditions) implements Serializable {
  /**
   * The value at a path inside {@code theory} must be one of the given words or numbers.
   *
   * @param words in lower case, with _ for -
   */
  public record Condition(String path, List<String> words, List<Double> numbers)
      implements Serializable {

    boolean holds(TheoryValues values) {
      if (values.words().containsKey(path)) {
        return words.contains(Spelling.normal(values.words().get(path)));
      }
      if (!words.isEmpty() && words.contains(objectAt(values))) {
        return true;
      }
      double value = values.number(path);
      for (double number : numbers) {
        if (Numbers.same(number, value)) {
          return true;
        }
      }
      return false;
    }

    /** The values inside the path as an object shows, for alternatives such as [4^4, 6^4]. */
    private String objectAt(TheoryValues values) {
      return values.paths().subSet(path + ".", path + "/").stream()
          .map(inner -> inner.substring(path.length() + 1) + " = " + values.text(inner))
          .map(Spelling::normal)
          .collect(Collectors.joining(", ", "{", "}"));
    }

    private List<String> texts() {
      List<String> texts = new ArrayList<>(words);
      numbers.forEach(number -> texts.add(Numbers.format(number)));
      return texts;
    }
  }

  public Where {
    conditions = conditions.stream().sorted(Comparator.comparing(Condition::path)).toList();
  }

  public boolean matches(TheoryValues values) {
    for (Condition condition : conditions) {
      if (!condition.holds(values)) {
        return false;
      }
    }
    return true;
  }

  /** Reads the key {@code where} of a section. */
  static Where read(Section parent) {
    List<Condition> conditions = new ArrayList<>();
    if (parent.isObject("where")) {
      collect(parent, "", parent.find("where").orElseThrow(), conditions);
    } else if (parent.has("where")) {
      parent.refuse("where", "expected an object, such as { beta = 2.3 }");
    }
    return new Where(conditions);
  }

  private static void collect(Section parent, String path, Node node, List<Condition> conditions) {
    List<Node> choices = node instanceof Node.Items list ? list.items() : List.of(node);
    if (node instanceof Node.Fields object) {
      object.fields().forEach((key, v) -> collect(parent, Section.join(path, key), v, conditions));
    } else if (TheoryKeys.isList(path)) {
      for (int i = 0; i < choices.size(); i++) {
        collect(parent, path + "." + i, choices.get(i), conditions);
      }
    } else {
      List<String> words = new ArrayList<>();
      List<Double> numbers = new ArrayList<>();
      Scan.decimalComma(path, node).ifPresent(why -> parent.refuse("where", path + ": " + why));
      for (Node choice : choices) {
        Numbers.decimalComma(choice.show())
            .ifPresent(why -> parent.refuse("where", path + ": " + why));
        Numbers.parse(choice.show())
            .ifPresentOrElse(
                number -> numbers.add(Numbers.toDouble(number)),
                () -> words.add(Spelling.normal(choice.show())));
      }
      conditions.add(new Condition(path, List.copyOf(words), List.copyOf(numbers)));
    }
  }

  JsonObject json() {
    JsonObject json = new JsonObject();
    conditions.forEach(condition -> json.putTexts(condition.path(), condition.texts()));
    return json;
  }
}
