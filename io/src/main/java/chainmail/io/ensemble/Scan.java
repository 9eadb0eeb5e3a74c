package chainmail.io.ensemble;

import chainmail.io.config.DecimalCommas;
import chainmail.io.config.Faults;
import chainmail.io.config.Node;
import chainmail.io.config.Numbers;
import chainmail.io.config.Section;
import chainmail.io.study.TheoryKeys;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Expands {@code points} and {@code scan} into one theory per ensemble. */
final class Scan {
  /** One key of the scan, as the changes that it makes to the theory in turn. */
  private record Axis(String path, List<Node> changes) {}

  private final Faults faults;
  private final Section study;
  private final List<Node> points = new ArrayList<>();
  private final List<Axis> axes = new ArrayList<>();

  Scan(Section study, Faults faults) {
    this.study = study;
    this.faults = faults;
    for (Node point : study.items("points")) {
      if (point instanceof Node.Fields) {
        points.add(point);
      } else {
        faults.add(point.place(), "points", "expected objects, such as { beta = 2.3 }");
      }
    }
    if (study.has("points") && study.items("points").isEmpty()) {
      study.refuse("points", "is empty");
    }
    if (study.isObject("scan")) {
      collectAxes("", study.find("scan").orElseThrow());
    } else if (study.has("scan")) {
      study.refuse("scan", "expected an object, such as { beta = [2.2, 2.3] }");
    }
  }

  /** Whether one path is the other, or lies inside it. */
  static boolean overlap(String a, String b) {
    return (a + ".").startsWith(b + ".") || (b + ".").startsWith(a + ".");
  }

  /** A list of values of a real key may hide decimal commas, but [0,1] is an honest scan. */
  static Optional<String> decimalComma(String path, Node values) {
    return TheoryKeys.isReal(path) && !values.show().equals("[0, 1]")
        ? DecimalCommas.inReals(values)
        : Optional.empty();
  }

  private static Node overlay(Node theory, Node change) {
    return theory.with(change, TheoryKeys::displacedBy);
  }

  /** The paths at which a node has something other than an object. */
  static Stream<String> leaves(String path, Node node) {
    return node instanceof Node.Fields object
        ? object.fields().entrySet().stream()
            .flatMap(field -> leaves(Section.join(path, field.getKey()), field.getValue()))
        : Stream.of(path);
  }

  /** The paths that {@code scan} sets, in every ensemble. */
  List<String> axes() {
    return axes.stream().map(Axis::path).toList();
  }

  /** The paths that {@code scan} or {@code points} set. */
  List<String> paths() {
    TreeSet<String> paths = new TreeSet<>(axes());
    points.forEach(point -> leaves("", point).forEach(paths::add));
    return List.copyOf(paths);
  }

  /** Points vary slowest, then the keys of the scan in the order of their lines. */
  List<Node> theories(Node base) {
    double size = Math.max(1, points.size());
    for (Axis axis : axes) {
      size *= axis.changes().size();
    }
    if (size > Limits.ENSEMBLES) {
      study.refuse(
          axes.isEmpty() ? "points" : "scan", tooMany(BigDecimal.valueOf(Math.min(size, 1e300))));
      return List.of();
    }
    List<Node> theories =
        points.isEmpty()
            ? List.of(base)
            : points.stream().map(point -> overlay(base, point)).toList();
    for (Axis axis : axes) {
      theories =
          theories.stream()
              .flatMap(theory -> axis.changes().stream().map(change -> overlay(theory, change)))
              .toList();
    }
    return theories;
  }

  private void collectAxes(String path, Node node) {
    if (node instanceof Node.Fields object && (path.isEmpty() || !isRange(object.fields()))) {
      object.fields().forEach((key, value) -> collectAxes(Section.join(path, key), value));
    } else if (!(node instanceof Node.Absent)) {
      decimalComma(path, node).ifPresent(why -> faults.add(node.place(), "scan." + path, why));
      List<Node> values = values("scan." + path, node);
      if (!values.isEmpty()) {
        checkNotSetTwice(path, node);
        axes.add(new Axis(path, values.stream().map(value -> Node.at(path, value)).toList()));
      }
    }
  }

  private static boolean isRange(Map<String, Node> fields) {
    return Stream.of("from", "to", "step").anyMatch(fields::containsKey);
  }

  private void checkNotSetTwice(String path, Node node) {
    if (points.stream().flatMap(point -> leaves("", point)).anyMatch(path::equals)) {
      faults.add(node.place(), "scan." + path, "is also set by points");
    }
  }

  private List<Node> values(String key, Node node) {
    if (node instanceof Node.Fields) {
      return range(new Section(node, key, faults), node.place());
    }
    if (!(node instanceof Node.Items list)) {
      return List.of(node);
    }
    List<String> texts = list.items().stream().map(Node::show).toList();
    if (texts.isEmpty()) {
      faults.add(node.place(), key, "is empty");
    } else if (texts.stream().distinct().count() < texts.size()) {
      boolean whole = texts.stream().allMatch(text -> text.matches("-?[0-9]+"));
      String hint = whole ? "; a decimal comma splits a number in two, so write 5.6 for 5,6" : "";
      faults.add(node.place(), key, "lists a value twice" + hint);
      return list.items().subList(0, 1);
    }
    return list.items();
  }

  /** In decimal arithmetic, so that 1.9 + 2 * 0.1 is the 2.1 that a user would type. */
  private List<Node> range(Section keys, Node.Place place) {
    BigDecimal from = Numbers.decimal(keys.number("from"));
    BigDecimal to = Numbers.decimal(keys.number("to"));
    BigDecimal step = Numbers.decimal(keys.number("step"));
    keys.refuseUnknownKeys();
    List<Node> first = List.of(new Node.Text(from.toString(), place));
    if (!keys.isSound()) {
      return keys.isSound("from") ? first : List.of();
    }
    if (step.signum() == 0 || to.subtract(from).signum() == -step.signum()) {
      keys.refuse("step", "must lead from " + from.toPlainString() + " to " + to.toPlainString());
      return first;
    }
    BigDecimal steps = to.subtract(from).divide(step, MathContext.DECIMAL128);
    if (steps.compareTo(BigDecimal.valueOf(Limits.ENSEMBLES)) >= 0) {
      keys.refuse("step", tooMany(steps.add(BigDecimal.ONE)));
      return first;
    }
    long count = Math.round(steps.doubleValue());
    if (Math.abs(steps.doubleValue() - count) > 1e-9) {
      keys.refuse("step", "both ends are included, so it must divide the distance between them");
      return first;
    }
    List<Node> values = new ArrayList<>();
    for (long i = 0; i <= count; i++) {
      BigDecimal value = i == count ? to : from.add(step.multiply(BigDecimal.valueOf(i)));
      values.add(new Node.Text(value.toString(), place));
    }
    return values;
  }

  private static String tooMany(BigDecimal ensembles) {
    return "gives %s ensembles, beyond the limit of %s"
        .formatted(ensembles.toBigInteger(), Limits.ENSEMBLES);
  }
}
