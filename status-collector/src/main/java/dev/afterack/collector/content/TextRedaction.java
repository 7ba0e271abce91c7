package dev.afterack.collector.content;

import static dev.afterack.model.content.Value.Redacted.PLACEHOLDER;

import dev.afterack.collector.content.Scope.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Redacts prose that quotes resources in protobuf text format or JSON. It is a scanner and not a
 * parser, because the quotation may start anywhere and is often cut off.
 */
final class TextRedaction {
  /** The name of a field in either format, up to the start of its value. */
  private static final Pattern FIELD =
      Pattern.compile(
          "(?:\"([^\"\\\\\\n]{1,200}+)\"\\s*+:|(?<![\\w.-])([\\w.-]{1,200}+)(?: ?:|(?= \\{)))\\s*+");

  private static final Pattern NUMBER = Pattern.compile("-?[0-9][\\w.+-]*+");

  /** Envoy's own sentences that quote a script or a header's value. */
  private static final List<Pattern> QUOTING_SENTENCES =
      List.of(
          Pattern.compile("(?<=\\[string \").*?(?=\"]:\\d|$)", Pattern.MULTILINE),
          Pattern.compile("(?<= near ').+?(?='\\n|'?\\z)", Pattern.DOTALL),
          Pattern.compile(
              "(?<=Incorrect configuration: ).*?(?=\\. Couldn't find valid command|\\z)",
              Pattern.DOTALL));

  /** How text format spells a Struct: these stand between a key and its value. */
  private static final Set<String> STRUCT_PLUMBING =
      Set.of("fields", "struct_value", "list_value", "values", "string_value", "number_value");

  private static final int MAX_QUOTING_DEPTH = 3;

  /** A message or list that is open. */
  private static final class Frame {
    final Scope scope;
    final Field field;
    final boolean list;
    boolean mapEntry;
    String lastKey = "";

    Frame(Scope scope, Field field, boolean list) {
      this.scope = scope;
      this.field = field;
      this.list = list;
    }
  }

  private final String text;
  private final int quotingDepth;
  private final StringBuilder out = new StringBuilder();
  private final Deque<Frame> open = new ArrayDeque<>();
  private int at;

  private TextRedaction(String text, int quotingDepth) {
    this.text = text;
    this.quotingDepth = quotingDepth;
    open.push(new Frame(Scope.OPEN, Field.ROOT, false));
  }

  static String of(String text) {
    String rest = Giveaways.withoutPrivateKeys(new TextRedaction(text, 0).scan());
    for (Pattern quotation : QUOTING_SENTENCES) {
      rest = quotation.matcher(rest).replaceAll(PLACEHOLDER);
    }
    return Giveaways.withoutCredentials(rest);
  }

  private String scan() {
    Matcher field = FIELD.matcher(text).useTransparentBounds(true);
    while (at < text.length()) {
      if (field.region(at, text.length()).lookingAt()) {
        boolean json = field.group(1) != null;
        copyTo(field.end());
        member(json ? field.group(1) : field.group(2), json);
      } else {
        punctuation();
      }
    }
    return out.toString();
  }

  private void punctuation() {
    Frame frame = open.element();
    char c = text.charAt(at);
    if (c == '"' && (frame.list || frame.scope.hidesScalars())) {
      string(frame.scope.hidesScalars());
      return;
    }
    if (frame.list && frame.scope.hidesScalars() && number()) {
      return;
    }
    if (c == '{' || (c == '[' && frame.list)) {
      // An element of a list, or the body of an expanded Any.
      Scope scope = frame.scope == Scope.NAMED ? Scope.OPEN : frame.scope;
      open.push(new Frame(scope, frame.field, c == '['));
    } else if (c == (frame.list ? ']' : '}') && open.size() > 1) {
      open.pop();
    }
    copyTo(at + 1);
  }

  private void member(String name, boolean json) {
    Frame frame = open.element();
    boolean plumbing = !json && STRUCT_PLUMBING.contains(name);
    boolean entryValue = !json && frame.mapEntry && name.equals("value");
    Field field = plumbing ? frame.field : Field.named(entryValue ? frame.lastKey : name);
    Scope scope = plumbing ? frame.scope : frame.scope.enter(frame.field, field);

    char first = at < text.length() ? text.charAt(at) : ' ';
    if (first == '{' || (first == '[' && startsList())) {
      Frame inner = new Frame(scope, field, first == '[');
      inner.mapEntry = !json && (name.equals("fields") || (!plumbing && scope == Scope.NAMED));
      open.push(inner);
      copyTo(at + 1);
    } else if (first == '"' && !json && frame.mapEntry && name.equals("key")) {
      frame.lastKey = string(false);
    } else if (first == '"') {
      // Without its surroundings a "value" may be a header's or a packed Any, and a numbered field
      // may be anything.
      boolean opaque =
          name.equals("value")
              || field.name().equals("value")
              || (!json && Character.isDigit(name.charAt(0)));
      string(scope.hidesScalars() || field.own() == Scope.HIDDEN || opaque);
    } else if (scope.hidesScalars() && open.size() > 1) {
      number();
    }
  }

  /** Tells a list from prose such as {@code error: [string "..."]}. */
  private boolean startsList() {
    int next = at + 1;
    while (next < text.length() && Character.isWhitespace(text.charAt(next))) {
      next++;
    }
    return next < text.length() && "\"{[-0123456789".indexOf(text.charAt(next)) >= 0;
  }

  private boolean number() {
    Matcher number = NUMBER.matcher(text).region(at, text.length());
    if (!number.lookingAt()) {
      return false;
    }
    out.append(PLACEHOLDER);
    at = number.end();
    return true;
  }

  /** Copies or hides the quoted string that starts here, and returns what it holds. */
  private String string(boolean hide) {
    int end = at + 1;
    while (end < text.length() && text.charAt(end) != '"') {
      end += text.charAt(end) == '\\' ? 2 : 1;
    }
    end = Math.min(end, text.length());
    String body = text.substring(at + 1, end);
    if (!hide && (body.indexOf('\n') >= 0 || body.stripTrailing().endsWith(":"))) {
      // A stray quote in prose: the one that seems to close it opens a field's value.
      copyTo(at + 1);
      return "";
    }
    out.append('"').append(hide || quotesSecrets(body) ? PLACEHOLDER : body);
    at = end;
    copyTo(Math.min(end + 1, text.length()));
    return body;
  }

  /** Whether a string holds, escaped, a document with secrets of its own. */
  private boolean quotesSecrets(String body) {
    if (!body.contains("\\\"")) {
      return false;
    }
    String inner = body.replace("\\n", " ").replaceAll("\\\\([\"\\\\])", "$1");
    return quotingDepth == MAX_QUOTING_DEPTH
        || !new TextRedaction(inner, quotingDepth + 1).scan().equals(inner);
  }

  private void copyTo(int end) {
    out.append(text, at, end);
    at = end;
  }
}
