package dev.afterack.server.history;

import dev.afterack.model.Word;
import dev.afterack.model.content.Content;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts any text and any time into a form that both H2 and PostgreSQL keep exactly. */
final class Columns {
  /** Starts the four hex digits of an escaped character. Rare, so that SQL shows plain text. */
  private static final char ESCAPE = 0x1a;

  private static final int ESCAPE_LENGTH = 5;
  private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LATEST = Instant.parse("9999-12-31T00:00:00Z");

  private Columns() {}

  /** Escapes what PostgreSQL's text cannot hold: NUL and half a surrogate pair. */
  static String encode(String text) {
    if (text.codePoints().noneMatch(Columns::needsEscape)) {
      return text;
    }
    StringBuilder encoded = new StringBuilder();
    text.codePoints()
        .forEach(
            c -> {
              if (needsEscape(c)) {
                encoded.append(ESCAPE).append(HexFormat.of().toHexDigits((char) c));
              } else {
                encoded.appendCodePoint(c);
              }
            });
    return encoded.toString();
  }

  static @Nullable String encodeNullable(@Nullable String text) {
    return text == null ? null : encode(text);
  }

  static String decode(String column) {
    StringBuilder text = new StringBuilder();
    int done = 0;
    for (int at = column.indexOf(ESCAPE); at >= 0; at = column.indexOf(ESCAPE, done)) {
      text.append(column, done, at);
      done = at + ESCAPE_LENGTH;
      text.append((char) HexFormat.fromHexDigits(column, at + 1, done));
    }
    return text.append(column, done, column.length()).toString();
  }

  static @Nullable String decodeNullable(@Nullable String column) {
    return column == null ? null : decode(column);
  }

  /** Stands for a text in a primary key. */
  static String digest(String text) {
    return Content.digestOf(encode(text));
  }

  /** Stands for a text in an index; a query compares the text as well. */
  static long hash(String text) {
    return HexFormat.fromHexDigitsToLong(digest(text), 0, 16);
  }

  static OffsetDateTime time(Instant at) {
    Instant inRange = at.isBefore(EARLIEST) ? EARLIEST : at.isAfter(LATEST) ? LATEST : at;
    return inRange.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
  }

  static Instant instant(ResultSet row, int column) throws SQLException {
    return row.getObject(column, OffsetDateTime.class).toInstant();
  }

  /** Empty for a word that only another version knows. */
  static <E extends Enum<E> & Word> Optional<E> word(Class<E> type, @Nullable String word) {
    return Arrays.stream(type.getEnumConstants()).filter(e -> e.word().equals(word)).findFirst();
  }

  private static boolean needsEscape(int c) {
    return c == 0 || c == ESCAPE || Character.getType(c) == Character.SURROGATE;
  }
}
