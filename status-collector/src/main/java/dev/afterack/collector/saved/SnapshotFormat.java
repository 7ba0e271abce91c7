package dev.afterack.collector.saved;

import java.util.Map;

/**
 * The snapshot's file format: a version, each distinct contents once, and then the evidence records
 * under their own field names, with contents given by their place in that list.
 */
final class SnapshotFormat {
  /** The first field, in snake_case. */
  static final String MARK = "afterack_snapshot";

  static final int VERSION = 1;

  /** The one field of an object that stands for a redacted value. */
  static final String REDACTED = "@redacted";

  record StatsForm(Map<String, Long> numbers, Map<String, String> texts) {}

  private SnapshotFormat() {}
}
