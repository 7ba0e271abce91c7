package dev.afterack.collector.wire;

/** The heap that one answer takes while it is parsed, by its parser's estimate. */
@FunctionalInterface
public interface Footprint {
  Footprint UNLIMITED = bytes -> {};

  /**
   * Call it before allocating, and with a negative number for what is let go.
   *
   * @throws MalformedAnswerException if there is no room
   */
  void add(long bytes);
}
