package chainmail.io.config;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** HOCON text cut into tokens, which together are the whole text, and a position among them. */
final class Tokens {
  /** In the order in which they are tried. */
  enum Kind {
    NEWLINE("\\n"),
    SPACE("[\\p{Z}\\t\\f\\x0B\\uFEFF]++"),
    COMMENT("(?:#|//)[^\\n]*+"),
    QUOTED("\"\"\"(?s:.*?)\"{3,}+|\"(?:[^\"\\\\\\n]++|\\\\.)*+\""),
    REFERENCE("\\$\\{(?:[^}\"\\n]++|\"(?:[^\"\\\\\\n]++|\\\\.)*+\")*+}"),
    SIGN("\\+=|[{}\\[\\],=:]"),
    WORD("(?:[^\\s\\p{Z}\\uFEFF{}\\[\\],=:#/+\"$`?!@&\\\\]++|/(?!/)|\\+(?!=))++"),
    RESERVED("(?s:.)"),
    END("\\z");

    private final String pattern;

    Kind(String pattern) {
      this.pattern = pattern;
    }
  }

  record Token(Kind kind, String text, int line) {
    boolean is(String... signs) {
      return kind == Kind.SIGN && List.of(signs).contains(text);
    }

    boolean isBlank() {
      return kind == Kind.NEWLINE || kind == Kind.SPACE || kind == Kind.COMMENT;
    }
  }

  private static final List<Kind> KINDS = List.of(Kind.values());
  private static final Pattern TOKEN =
      Pattern.compile(String.join("|", KINDS.stream().map(k -> "(" + k.pattern + ")").toList()));

  private final Matcher matcher;
  private final List<Token> ahead = new ArrayList<>();
  private int line = 1;

  Tokens(String text) {
    matcher = TOKEN.matcher(text);
  }

  /** The token that is {@code skipped} places after the next one. */
  Token peek(int skipped) {
    while (ahead.size() <= skipped) {
      ahead.add(matcher.find() ? matched() : new Token(Kind.END, "", line));
    }
    return ahead.get(skipped);
  }

  Token peek() {
    return peek(0);
  }

  Token next() {
    peek();
    return ahead.remove(0);
  }

  private Token matched() {
    int group = 1;
    while (matcher.start(group) < 0) {
      group++;
    }
    Token token = new Token(KINDS.get(group - 1), matcher.group(), line);
    line += (int) token.text().chars().filter(c -> c == '\n').count();
    return token;
  }
}
