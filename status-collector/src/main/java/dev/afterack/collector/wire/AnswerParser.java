package dev.afterack.collector.wire;

import java.io.IOException;
import java.io.InputStream;

/**
 * Parses one answer as its bytes arrive, so that no thread waits for a slow sender. Every method
 * throws {@link MalformedAnswerException} for bad input. Use an instance once.
 */
public interface AnswerParser<T> {
  void feed(byte[] bytes, int offset, int length);

  /** Tells of all memory that grows with the answer. Call it before the first byte. */
  void chargeTo(Footprint footprint);

  /** Call after the last byte. */
  T finish();

  /** Parses a whole UTF-8 stream, and leaves it open. */
  default T read(InputStream in) throws IOException {
    byte[] chunk = new byte[1 << 16];
    for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
      feed(chunk, 0, length);
    }
    return finish();
  }
}
