package dev.afterack.collector.wire;

import com.google.common.base.CaseFormat;
import java.util.Arrays;

/**
 * Cuts a stream of JSON into the values that lie a given number of objects deep, holding one at a
 * time. Lists are flattened. It checks the syntax around the pieces and only counts brackets inside
 * them, so a piece that was seen before is never tokenised.
 */
final class JsonSplitter {
  static final int MAX_NESTING = 256;
  static final int MAX_PIECE_MIB = 64;
  static final int MAX_PIECES = 1_000_000;
  private static final int BYTES_PER_PIECE = 128;
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private static final boolean[] MARKS = new boolean[256];

  static {
    "\"\\{}[]".chars().forEach(mark -> MARKS[mark] = true);
  }

  /** Takes the pieces. Field names come in snake_case. */
  interface Pieces {
    /** {@code root} is the outermost field above the piece, and {@code field} the innermost. */
    default boolean wants(String root, String field) {
      return true;
    }

    /** Tells of each field of the outermost object. */
    default void rootField(String name) {}

    void accept(String field, Json piece);
  }

  private enum Expect {
    VALUE,
    VALUE_OR_END,
    KEY,
    KEY_OR_END,
    COLON,
    COMMA_OR_END,
    NOTHING
  }

  private enum Token {
    NONE,
    KEY,
    ENCLOSED,
    BARE
  }

  private final int levels;
  private final Pieces pieces;
  private final StringBuilder closers = new StringBuilder();
  private int openObjects;
  private Expect expect = Expect.VALUE;
  private String root = "";
  private String field = "";
  private long position;
  private int count;

  private Token token = Token.NONE;
  private boolean keeping;
  private int nesting;
  private boolean inString;
  private boolean escaped;
  private byte[] held = new byte[0];
  private int heldLength;
  private Footprint footprint = Footprint.UNLIMITED;

  /** Whether all the input is one array that stays as it is, so that pieces need no copy. */
  private boolean inPlace;

  private int bytesPerPiece = BYTES_PER_PIECE;

  JsonSplitter(int levels, Pieces pieces) {
    this.levels = levels;
    this.pieces = pieces;
  }

  void chargeTo(Footprint next) {
    footprint = next;
  }

  /** Takes all the input at once. The pieces refer to it. */
  void splitInPlace(byte[] bytes, int offset, int length) {
    inPlace = true;
    bytesPerPiece = length < Json.LARGE_BYTES ? 0 : BYTES_PER_PIECE;
    feed(bytes, offset, length);
    finish();
  }

  void feed(byte[] bytes, int offset, int length) {
    int end = offset + length;
    for (int at = offset; at < end; ) {
      int next = token == Token.NONE ? at + step(bytes[at]) : scan(bytes, at, end);
      position += next - at;
      at = next;
    }
  }

  void finish() {
    if (expect == Expect.VALUE && closers.isEmpty()) {
      throw MalformedAnswerException.foreign("it is empty");
    }
    if (expect != Expect.NOTHING) {
      throw new MalformedAnswerException("its JSON is cut short after " + position + " bytes");
    }
  }

  /** Handles one byte between tokens. Returns 0 if it begins a token, which then consumes it. */
  private int step(byte b) {
    if (isSpace(b) || (position < BYTE_ORDER_MARK.length && b == BYTE_ORDER_MARK[(int) position])) {
      return 1;
    }
    boolean mayEnd =
        expect == Expect.VALUE_OR_END
            || expect == Expect.KEY_OR_END
            || expect == Expect.COMMA_OR_END;
    if (mayEnd && b == closer()) {
      openObjects -= b == '}' ? 1 : 0;
      closers.setLength(closers.length() - 1);
      expect = closers.isEmpty() ? Expect.NOTHING : Expect.COMMA_OR_END;
      return 1;
    }
    switch (expect) {
      case VALUE, VALUE_OR_END -> {
        return beginValue(b);
      }
      case KEY, KEY_OR_END -> {
        require(b == '"');
        token = Token.KEY;
        keeping = true;
        return 0;
      }
      case COLON -> {
        require(b == ':');
        expect = Expect.VALUE;
      }
      case COMMA_OR_END -> {
        require(b == ',');
        expect = closer() == '}' ? Expect.KEY : Expect.VALUE;
      }
      case NOTHING -> require(false);
    }
    return 1;
  }

  private int beginValue(byte b) {
    if (closers.isEmpty() && b != '{') {
      throw MalformedAnswerException.foreign("it is not a JSON object");
    }
    if (b == '[' || (b == '{' && openObjects < levels)) {
      closers.append(b == '[' ? ']' : '}');
      checkNesting();
      openObjects += b == '{' ? 1 : 0;
      expect = b == '[' ? Expect.VALUE_OR_END : Expect.KEY_OR_END;
      return 1;
    }
    boolean enclosed = b == '{' || b == '"';
    require(enclosed || "-0123456789tfn".indexOf(b) >= 0);
    token = enclosed ? Token.ENCLOSED : Token.BARE;
    keeping = b != 'n' && openObjects == levels && pieces.wants(root, field);
    return 0;
  }

  /** Consumes as much of the current token as there is, and returns where it stopped. */
  private int scan(byte[] bytes, int from, int end) {
    int stop = token == Token.BARE ? endOfBare(bytes, from, end) : endOfEnclosed(bytes, from, end);
    if (keeping && !inPlace) {
      hold(bytes, from, (stop < 0 ? end : stop) - from);
    }
    if (stop < 0) {
      return end;
    }
    if (token == Token.KEY) {
      field = snakeCase(Names.checked(take(bytes, from, stop, Footprint.UNLIMITED).text()));
      if (openObjects == 1) {
        root = field;
        pieces.rootField(root);
      }
    } else if (keeping) {
      if (++count > MAX_PIECES) {
        throw new MalformedAnswerException("it has more than " + MAX_PIECES + " entries");
      }
      footprint.add(bytesPerPiece);
      pieces.accept(field, take(bytes, from, stop, footprint));
    }
    if (held.length > Json.LARGE_BYTES) {
      footprint.add(-held.length);
      held = new byte[0];
    }
    expect = token == Token.KEY ? Expect.COLON : Expect.COMMA_OR_END;
    token = Token.NONE;
    return stop;
  }

  private static int endOfBare(byte[] bytes, int from, int end) {
    for (int at = from; at < end; at++) {
      byte b = bytes[at];
      if (b == ',' || b == '}' || b == ']' || isSpace(b)) {
        return at;
      }
    }
    return -1;
  }

  private int endOfEnclosed(byte[] bytes, int from, int end) {
    int at = from;
    while (at < end) {
      if (escaped) {
        escaped = false;
        at++;
        continue;
      }
      at = nextMark(bytes, at, end);
      if (at == end) {
        break;
      }
      byte b = bytes[at++];
      if (b == '"') {
        inString = !inString;
        if (!inString && nesting == 0) {
          return at;
        }
      } else if (inString) {
        escaped = b == '\\';
      } else if (b == '{' || b == '[') {
        nesting++;
        checkNesting();
      } else if (b != '\\' && --nesting == 0) {
        return at;
      }
    }
    return -1;
  }

  /** Where the next quote, bracket or backslash is; {@code end} if there is none. */
  private static int nextMark(byte[] bytes, int from, int end) {
    int at = from;
    while (at < end && !MARKS[bytes[at] & 0xFF]) {
      at++;
    }
    return at;
  }

  private void hold(byte[] bytes, int from, int length) {
    if (length > (MAX_PIECE_MIB << 20) - heldLength) {
      throw new MalformedAnswerException("one entry is larger than " + MAX_PIECE_MIB + " MiB");
    }
    if (token == Token.KEY && heldLength > Names.MAX_LENGTH) {
      throw Names.tooLong();
    }
    if (heldLength + length > held.length) {
      int before = held.length;
      int capacity = Math.min(heldLength + Math.max(length, heldLength / 2), MAX_PIECE_MIB << 20);
      footprint.add(capacity);
      held = Arrays.copyOf(held, capacity);
      footprint.add(-before);
    }
    System.arraycopy(bytes, from, held, heldLength, length);
    heldLength += length;
  }

  /** A large piece gets the buffer itself, which is then not used again. */
  private Json take(byte[] bytes, int from, int stop, Footprint charged) {
    if (inPlace) {
      return new Json(bytes, from, stop - from, charged);
    }
    int length = heldLength;
    heldLength = 0;
    return new Json(
        held.length > Json.LARGE_BYTES ? held : Arrays.copyOf(held, length), 0, length, charged);
  }

  private char closer() {
    return closers.charAt(closers.length() - 1);
  }

  private void checkNesting() {
    if (closers.length() + nesting > MAX_NESTING) {
      throw new MalformedAnswerException("its JSON nests deeper than " + MAX_NESTING + " levels");
    }
  }

  private void require(boolean valid) {
    if (!valid) {
      throw new MalformedAnswerException("it is not valid JSON at byte " + (position + 1));
    }
  }

  private static boolean isSpace(byte b) {
    return b == ' ' || b == '\n' || b == '\r' || b == '\t';
  }

  static String snakeCase(String key) {
    for (int i = 0; i < key.length(); i++) {
      if (Character.isUpperCase(key.charAt(i))) {
        return CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, key);
      }
    }
    return key;
  }
}
