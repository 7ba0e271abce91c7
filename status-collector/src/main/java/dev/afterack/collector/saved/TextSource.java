package dev.afterack.collector.saved;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.function.Predicate;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A file's text, however it was packed and encoded, to be taken by lines or by a parser. */
final class TextSource extends Reader {
  /** How far ahead it can look, which is also the longest line that it gives whole. */
  private static final int WINDOW = 1 << 17;

  private static final long MAX_CHARS = 1L << 30;
  private static final int MAX_GZIP_LAYERS = 2;

  private final Decoder in;
  private final char[] buffer = new char[2 * WINDOW + Decoder.CHUNK];
  private int start;
  private int end;

  private long line = 1;

  private TextSource(Decoder in) {
    this.in = in;
  }

  static TextSource open(InputStream raw) throws IOException {
    InputStream in = new BufferedInputStream(raw);
    for (int i = 0; i < MAX_GZIP_LAYERS && head(in).startsWith("1f8b"); i++) {
      in = new BufferedInputStream(new GZIPInputStream(in));
    }
    String head = head(in);
    TextSource text = new TextSource(new Decoder(in, charset(head)));
    if (head.startsWith("504b0304") || text.ahead().startsWith("ustar", 257)) {
      throw UnusableFileException.foreign("an archive; unpack it, and check the directory");
    }
    if (head.startsWith("1f003f00") || head.startsWith("fffe1f00")) {
      throw UnusableFileException.foreign(
          "gzip data that a shell's redirection re-encoded as text");
    }
    if (text.ahead().indexOf('\0') >= 0) {
      throw UnusableFileException.foreign("binary data");
    }
    return text;
  }

  private static String head(InputStream in) throws IOException {
    in.mark(4);
    byte[] bytes = in.readNBytes(4);
    in.reset();
    return HexFormat.of().formatHex(bytes);
  }

  /** Without a mark, UTF-16 shows by the zero halves of characters in ASCII. */
  private static Charset charset(String head) {
    if (head.equals("fffe0000") || head.equals("0000feff")) {
      return Charset.forName("UTF-32");
    }
    if (head.matches("fffe.*|(?!00)..00..00")) {
      return UTF_16LE;
    }
    return head.matches("feff.*|00(?!00)..00..") ? UTF_16BE : UTF_8;
  }

  long line() {
    return line;
  }

  /** The text from here on, as far as it can look. */
  String ahead() throws IOException {
    fill();
    return new String(buffer, start, end - start);
  }

  /** The rest of this line, without consuming it; null at the end. */
  @Nullable String peekLine() throws IOException {
    fill();
    // Files that were joined have a byte order mark each.
    while (start < end && buffer[start] == '\uFEFF') {
      start++;
    }
    return start == end ? null : new String(buffer, start, lineEnd() - start);
  }

  /** Consumes this line, and returns whether it had an end. */
  boolean skipLine() throws IOException {
    for (fill(); start < end; fill()) {
      start = lineEnd();
      if (start < end) {
        fill();
        if (buffer[start++] == '\r' && start < end && buffer[start] == '\n') {
          start++;
        }
        line++;
        return true;
      }
    }
    return false;
  }

  /** Consumes a part of what {@link #peekLine} gave. */
  void skipChars(int count) {
    start += count;
  }

  /** Takes back the end of the last {@link #read} from a parser that has passed some line ends. */
  void resume(int unusedChars, long lineEnds) {
    start -= unusedChars;
    line += lineEnds;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    fill();
    int count = Math.min(length, end - start);
    System.arraycopy(buffer, start, into, offset, count);
    start += count;
    return count == 0 && length > 0 ? -1 : count;
  }

  /** The rest of the text, with some lines left blank. */
  Reader blanking(Predicate<String> unwanted) {
    return new Reader() {
      private boolean atLineStart = true;

      @Override
      public int read(char[] into, int offset, int length) throws IOException {
        String next = atLineStart ? peekLine() : null;
        if (next != null && unwanted.test(next)) {
          skipChars(next.length());
        }
        fill();
        int rest = lineEnd() - start + 1;
        atLineStart = rest <= length && start + rest <= end;
        return TextSource.this.read(into, offset, Math.min(length, rest));
      }

      @Override
      public void close() {}
    };
  }

  private int lineEnd() {
    int at = start;
    while (at < end && buffer[at] != '\n' && buffer[at] != '\r') {
      at++;
    }
    return at;
  }

  private void fill() throws IOException {
    if (in.isDrained() || end - start >= WINDOW) {
      return;
    }
    System.arraycopy(buffer, start, buffer, 0, end - start);
    end -= start;
    start = 0;
    while (end < 2 * WINDOW && !in.isDrained()) {
      end = in.readInto(buffer, end);
    }
    if (in.total() > MAX_CHARS) {
      throw UnusableFileException.damaged("it is too large (expected: at most 1 GiB, unpacked)");
    }
  }

  /** The stream belongs to whoever opened it. */
  @Override
  public void close() {}
}
