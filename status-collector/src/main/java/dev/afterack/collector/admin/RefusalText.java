package dev.afterack.collector.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.afterack.collector.wire.AnswerParser;
import dev.afterack.collector.wire.Footprint;
import java.io.ByteArrayOutputStream;

/** Keeps the start of an answer whose status is not 200. */
final class RefusalText implements AnswerParser<String> {
  private static final int MAX_BYTES = 512;

  private final ByteArrayOutputStream start = new ByteArrayOutputStream(0);

  @Override
  public void chargeTo(Footprint footprint) {}

  @Override
  public void feed(byte[] bytes, int offset, int length) {
    start.write(bytes, offset, Math.min(length, MAX_BYTES - start.size()));
  }

  @Override
  public String finish() {
    return start.toString(UTF_8);
  }
}
