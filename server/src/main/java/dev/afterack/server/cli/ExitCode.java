package dev.afterack.server.cli;

/** What scripts can rely on. */
final class ExitCode {
  static final int PASSES = 0;
  static final int FAILS = 1;
  static final int BAD_INPUT = 2;
  static final int CANNOT_TELL = 3;

  private ExitCode() {}
}
