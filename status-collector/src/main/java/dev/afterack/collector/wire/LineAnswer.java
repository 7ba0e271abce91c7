package dev.afterack.collector.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** An answer in plain text, which is taken line by line. */
abstract class LineAnswer<T> implements AnswerParser<T> {
  private static final int MAX_LINE_KIB = 1024;

  private static final int BYTES_PER_LINE = 128;

  private final ByteArrayOutputStream begun = new ByteArrayOutputStream(0);
  private Footprint footprint = Footprint.UNLIMITED;

  abstract void take(String line);

  /** A short cut for whole lines in the buffer. Returns where the first that it left begins. */
  int takeInPlace(byte[] bytes, int start, int end) {
    return start;
  }

  abstract T result();

  @Override
  public void chargeTo(Footprint next) {
    footprint = next;
  }

  /** Says that so many characters of a line outlive it. */
  final void keep(int characters) {
    footprint.add(BYTES_PER_LINE + characters);
  }

  @Override
  public final void feed(byte[] bytes, int offset, int length) {
    int start = offset;
    int end = offset + length;
    while (true) {
      start = begun.size() > 0 ? start : takeInPlace(bytes, start, end);
      int lineEnd = lineEnd(bytes, start, end);
      if (lineEnd == end) {
        break;
      }
      endLine(bytes, start, lineEnd - start);
      start = lineEnd + 1;
    }
    footprint.add(2L * (end - start));
    begun.write(bytes, start, end - start);
    if (begun.size() > MAX_LINE_KIB << 10) {
      throw new MalformedAnswerException("one line is longer than " + MAX_LINE_KIB + " KiB");
    }
  }

  /** Where the next line feed is; {@code end} if there is none. */
  static int lineEnd(byte[] bytes, int start, int end) {
    int at = start;
    while (at < end && bytes[at] != '\n') {
      at++;
    }
    return at;
  }

  private void endLine(byte[] bytes, int start, int length) {
    String line;
    if (begun.size() == 0) {
      line = new String(bytes, start, length, UTF_8);
    } else {
      footprint.add(-2L * begun.size());
      begun.write(bytes, start, length);
      line = begun.toString(UTF_8);
      begun.reset();
    }
    take(line.endsWith("\r") ? line.substring(0, line.length() - 1) : line);
  }

  @Override
  public final T finish() {
    if (begun.size() > 0) {
      endLine(new byte[0], 0, 0);
    }
    return result();
  }
}
