package dev.afterack.collector.admin;

import dev.afterack.collector.wire.AnswerParser;
import dev.afterack.collector.wire.Footprint;
import dev.afterack.collector.wire.MalformedAnswerException;
import java.util.function.Supplier;

/**
 * Refuses a text that ends inside a line, where a number may have lost digits. Unlike JSON, text
 * does not show that a gateway has cut it.
 */
final class WholeLines<T> implements AnswerParser<T> {
  private final AnswerParser<?> lines;
  private final Supplier<T> result;
  private byte last = '\n';

  private WholeLines(AnswerParser<?> lines, Supplier<T> result) {
    this.lines = lines;
    this.result = result;
  }

  static <T> AnswerParser<T> of(AnswerParser<T> lines) {
    return new WholeLines<>(lines, lines::finish);
  }

  /** Leaves the parser open for another answer. */
  static AnswerParser<Boolean> firstHalfOf(AnswerParser<?> lines) {
    return new WholeLines<>(lines, () -> true);
  }

  @Override
  public void chargeTo(Footprint footprint) {
    lines.chargeTo(footprint);
  }

  @Override
  public void feed(byte[] bytes, int offset, int length) {
    lines.feed(bytes, offset, length);
    last = length > 0 ? bytes[offset + length - 1] : last;
  }

  @Override
  public T finish() {
    if (last != '\n') {
      throw new MalformedAnswerException("it ends inside a line");
    }
    return result.get();
  }
}
