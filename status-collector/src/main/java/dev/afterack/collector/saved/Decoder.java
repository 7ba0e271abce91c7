package dev.afterack.collector.saved;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;

/**
 * Turns bytes into text, less the colour codes that {@code jq -C} or a terminal adds. Nearly all of
 * a dump is plain ASCII, which takes one pass here, where a Reader and a filter would take three.
 */
final class Decoder {
  /** The most characters that one call gives. */
  static final int CHUNK = 1 << 14;

  private static final char ESCAPE = '\033';

  private final InputStream in;
  private final boolean extendsAscii;
  private final CharsetDecoder decoder;
  private final ByteBuffer bytes = ByteBuffer.allocate(CHUNK);
  private boolean drained;
  private boolean inColourCode;
  private long total;

  Decoder(InputStream in, Charset charset) {
    this.in = in;
    this.extendsAscii = charset.equals(UTF_8);
    this.decoder =
        charset
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE);
  }

  boolean isDrained() {
    return drained;
  }

  /** How many characters were read, colour codes included. */
  long total() {
    return total;
  }

  /** Adds text at {@code from}, where there is room for a {@link #CHUNK}, and returns its end. */
  int readInto(char[] text, int from) throws IOException {
    int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
    drained = count < 0;
    int held = bytes.position() + Math.max(count, 0);
    int plain = extendsAscii && !inColourCode ? copyPlain(bytes.array(), held, text, from) : 0;
    CharBuffer rest = CharBuffer.wrap(text, from + plain, CHUNK - plain);
    decoder.decode(bytes.limit(held).position(plain), rest, drained);
    bytes.compact();
    total += rest.position() - from;
    return withoutColours(text, from + plain, rest.position());
  }

  private static int copyPlain(byte[] bytes, int length, char[] text, int from) {
    for (int at = 0; at < length; at++) {
      int b = bytes[at];
      if (b <= ESCAPE && (b < 0 || b == ESCAPE)) {
        return at;
      }
      text[from + at] = (char) b;
    }
    return length;
  }

  private int withoutColours(char[] text, int from, int to) {
    int end = from;
    for (int at = from; at < to; at++) {
      char c = text[at];
      if (inColourCode && (c == '[' || c == ';' || Character.isDigit(c) || c == 'm')) {
        inColourCode = c != 'm';
      } else {
        inColourCode = c == ESCAPE;
        text[end] = c;
        end += inColourCode ? 0 : 1;
      }
    }
    return end;
  }
}
