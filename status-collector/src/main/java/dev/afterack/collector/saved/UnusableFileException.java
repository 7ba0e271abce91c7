package dev.afterack.collector.saved;

/** A file gives no evidence. The message never quotes it, since it may hold secrets. */
public final class UnusableFileException extends RuntimeException {
  private static final long serialVersionUID = 1;

  static final String EXPECTED =
      " (expected: a saved /config_dump, /stats, /clusters, /certs, /server_info, /init_dump or"
          + " /ready of Envoy, a CSDS answer or a snapshot)";

  /** Why, which decides whether the other files are still checked. */
  enum Why {
    /** It is Envoy's, and holds nothing that a rule reads. */
    NEEDLESS,
    FOREIGN,
    DAMAGED
  }

  final Why why;

  UnusableFileException(Why why, String message) {
    super(message);
    this.why = why;
  }

  static UnusableFileException foreign(String what) {
    return new UnusableFileException(Why.FOREIGN, "it is " + what);
  }

  static UnusableFileException damaged(String message) {
    return new UnusableFileException(Why.DAMAGED, message);
  }
}
