package chainmail.io.config;

import chainmail.io.config.Statement.Syntax;
import chainmail.io.config.Tokens.Kind;
import chainmail.io.config.Tokens.Token;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigUtil;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the parser does not tell of a text: each statement before later ones replace it, the spaces
 * in lists, and the key of a syntax error. It gives no values, and leaves syntax errors to the
 * parser.
 *
 * <p>The parser also stops at the +, ^, * and : of 1.0d+3, 4^4, 2*pi and 12:00:00, and at the comma
 * of 5,6. {@link #forParser} has those in quotes, so that the key's own reader judges the value.
 */
final class Outline {
  /** The root, or an entry of a list, whose keys are its own. */
  private record Scope(String key, RepeatedLists lists) {
    Scope(String key) {
      this(key, new RepeatedLists());
    }

    String keyOf(List<String> path) {
      return path.isEmpty() ? key : Section.join(key, Statement.key(path));
    }
  }

  /** What has been seen of one value, which may be several parts in a row. */
  private static final class Value {
    private Syntax form = Syntax.NULL;
    private final List<List<String>> references = new ArrayList<>();
    private final StringBuilder words = new StringBuilder();
    private int length;

    void add(Syntax part) {
      form = Collections.max(List.of(form, part));
    }

    void addEntry(Value entry) {
      add(Syntax.LIST);
      references.addAll(entry.references);
      length += entry.length + 1;
    }
  }

  private final Tokens tokens;
  private final String source;
  private final Scope root = new Scope("");
  private final StringBuilder forParser = new StringBuilder();
  private final List<Statement> statements = new ArrayList<>();
  private final Set<String> unspacedLists = new HashSet<>();
  private final Set<String> objects = new HashSet<>();
  private final Set<String> repeatedObjects = new HashSet<>();
  private final List<Fault> syntaxErrors = new ArrayList<>();
  private final Faults faults = new Faults();

  /** Lines must end in \n. */
  Outline(String text, String source) {
    this.tokens = new Tokens(text);
    this.source = source;
    while (tokens.peek().kind() != Kind.END) {
      fields(root, List.of(), new Value());
    }
  }

  /** The same lines, with values that the parser would stop at in quotes. */
  String forParser() {
    return forParser.toString();
  }

  /** Those outside lists, in the order of the text. */
  List<Statement> statements() {
    return statements;
  }

  /** What stands between the brackets of each list that has no space, such as 1,2,3. */
  Set<String> unspacedLists() {
    return unspacedLists;
  }

  /** The keys outside lists that are given an object more than once. */
  Set<String> repeatedObjects() {
    return repeatedObjects;
  }

  /** The first one that was seen, for when the parser fails: its message would lack the key. */
  Optional<Fault> syntaxError() {
    return syntaxErrors.stream().findFirst();
  }

  /** Repeated lists, decimal commas in lists, and addresses that would be cut as comments. */
  Faults faults() {
    return faults;
  }

  /** Up to and with the closing brace. */
  private void fields(Scope scope, List<String> path, Value object) {
    for (skipBlanks(); tokens.peek().kind() != Kind.END; skipBlanks()) {
      Token token = tokens.peek();
      if (token.kind() == Kind.WORD || token.kind() == Kind.QUOTED) {
        field(scope, path, object);
      } else if (copy().is("}")) {
        return;
      } else if (token.kind() == Kind.RESERVED) {
        noteError(token, scope.keyOf(path), "expected a key, found " + token.text());
      }
    }
  }

  private void field(Scope scope, List<String> parent, Value object) {
    Token first = tokens.peek();
    StringBuilder name = new StringBuilder();
    while (Set.of(Kind.WORD, Kind.QUOTED, Kind.SPACE).contains(tokens.peek().kind())) {
      name.append(copy().text());
    }
    if (first.text().equals("include")) {
      return;
    }
    List<String> path = new ArrayList<>(parent);
    path.addAll(path(name.toString()));
    skipBlanks();
    if (!tokens.peek().is("=", ":", "+=", "{")) {
      noteError(first, scope.keyOf(path), "expected key = value");
      return;
    }
    boolean appends = !tokens.peek().is("{") && copy().is("+=");
    skipBlanks();
    if (valueIsMissing(first)) {
      noteError(first, scope.keyOf(path), "has no value");
    }
    Value value = new Value();
    if (appends) {
      value.addEntry(entry(scope.keyOf(path)));
      value.references.add(path);
    } else {
      parts(scope, path, value);
    }
    Statement statement =
        new Statement(path, value.form, value.references, value.length, first.line());
    scope.lists().add(statement).ifPresent(why -> refuse(first, scope.keyOf(path), why));
    if (value.form == Syntax.OBJECT && scope.equals(root) && !objects.add(statement.key())) {
      repeatedObjects.add(statement.key());
    }
    if (scope.equals(root)) {
      statements.add(statement);
    } else { // No substitution can name a key inside a list, so it counts as part of the list.
      object.references.addAll(value.references);
      object.length += name.length() + value.length;
    }
  }

  /** A value may begin on a later line, but not with the next key. */
  private boolean valueIsMissing(Token key) {
    Token next = tokens.peek();
    return next.kind() == Kind.END
        || next.is(",", "}")
        || (next.line() > key.line() && next.kind() != Kind.SIGN && isKey(0));
  }

  private boolean isKey(int at) {
    return tokens
        .peek(tokens.peek(at + 1).kind() == Kind.SPACE ? at + 2 : at + 1)
        .is("=", ":", "+=", "{");
  }

  private Value entry(String key) {
    Value entry = new Value();
    parts(new Scope(key), List.of(), entry);
    return entry;
  }

  /** Up to the end of a value. An empty path is that of an entry of a list. */
  private void parts(Scope scope, List<String> path, Value value) {
    while (true) {
      Token token = tokens.peek();
      if (token.is(",") && !path.isEmpty() && value.form == Syntax.SINGLE && aNumberFollows()) {
        forParser.append(ConfigUtil.quoteString(tokens.next().text()));
      } else if (token.is(",", "}", "]")
          || Set.of(Kind.NEWLINE, Kind.COMMENT, Kind.END).contains(token.kind())) {
        return;
      } else if (token.is("{")) {
        copy();
        value.add(Syntax.OBJECT);
        fields(scope, path, value);
      } else if (token.is("[")) {
        list(scope.keyOf(path), value);
      } else {
        word(scope, path, value);
      }
    }
  }

  /** After a comma: a number that is no key, as in beta = 5,6. */
  private boolean aNumberFollows() {
    int at = tokens.peek(1).kind() == Kind.SPACE ? 2 : 1;
    return tokens.peek(at).kind() == Kind.WORD
        && tokens.peek(at).text().matches("[-+−]?\\.?[0-9].*")
        && !isKey(at);
  }

  private void word(Scope scope, List<String> path, Value value) {
    Token token = tokens.next();
    String text = token.text();
    Token next = tokens.peek();
    boolean quote =
        token.kind() == Kind.WORD
            ? text.chars().anyMatch(c -> "+^*".indexOf(c) >= 0)
            : token.is(":") && next.kind() == Kind.WORD;
    forParser.append(quote ? ConfigUtil.quoteString(text) : text);
    value.length += text.length();
    value.words.append(token.kind() == Kind.QUOTED ? "_" : token.kind() == Kind.SPACE ? " " : text);
    if (token.kind() == Kind.REFERENCE) {
      boolean optional = text.startsWith("${?");
      value.references.add(path(text.substring(optional ? 3 : 2, text.length() - 1)));
      value.add(optional ? Syntax.OPTIONAL_REFERENCE : Syntax.REFERENCE);
    } else if (token.kind() != Kind.SPACE && !text.equals("null")) {
      value.add(Syntax.SINGLE);
    }
    if (token.is(":") && next.text().startsWith("//")) {
      refuse(token, scope.keyOf(path), "needs quotes, or // begins a comment");
    } else if (text.equals("\"")) {
      noteError(token, scope.keyOf(path), "has a quote that is not closed");
    } else if (token.kind() == Kind.RESERVED) {
      noteError(token, scope.keyOf(path), "a value with " + text + " needs double quotes");
    } else if (token.kind() == Kind.SIGN && !quote) {
      String advice = "separate keys by a comma or a new line, or put the value in double quotes";
      noteError(token, scope.keyOf(path), "has a second '" + text + "'; " + advice);
    }
  }

  private void list(String key, Value list) {
    Token first = copy();
    list.add(Syntax.LIST);
    StringBuilder typed = new StringBuilder();
    int entries = 0;
    while (tokens.peek().kind() != Kind.END && !tokens.peek().is("]", "}")) {
      if (tokens.peek().isBlank() || tokens.peek().is(",")) {
        typed.append(copy().is(",") ? ',' : ' ');
      } else {
        Value entry = entry(key + "." + entries++);
        list.addEntry(entry);
        typed.append(entry.form == Syntax.SINGLE ? entry.words : "_");
      }
    }
    if (tokens.peek().is("]")) {
      copy();
    } else {
      noteError(first, key, "has a [ that is not closed");
    }
    List<String> runs = DecimalCommas.runs(typed.toString());
    DecimalCommas.inTyping(runs).ifPresent(why -> refuse(first, key, why));
    if (runs.size() == 1) {
      unspacedLists.add(runs.get(0));
    }
  }

  private static List<String> path(String typed) {
    try {
      return ConfigUtil.splitPath(typed.strip());
    } catch (ConfigException leftToTheParser) {
      return List.of(typed.strip());
    }
  }

  private void refuse(Token at, String key, String reason) {
    faults.add(Node.Place.of(source, at.line()), key, reason);
  }

  private void noteError(Token at, String key, String reason) {
    syntaxErrors.add(new Fault(source, Node.Place.of(source, at.line()).line(), key, reason));
  }

  private void skipBlanks() {
    while (tokens.peek().isBlank()) {
      copy();
    }
  }

  private Token copy() {
    Token token = tokens.next();
    forParser.append(token.text());
    return token;
  }
}
