package dev.afterack.collector.wire;

/** Bounds the names, versions and addresses that a proxy chooses, since they are kept and shown. */
final class Names {
  static final int MAX_LENGTH = 16 << 10;

  private Names() {}

  static String checked(String name) {
    if (name.length() > MAX_LENGTH) {
      throw tooLong();
    }
    return name;
  }

  static MalformedAnswerException tooLong() {
    return new MalformedAnswerException(
        "a name or version is longer than " + MAX_LENGTH + " characters");
  }
}
