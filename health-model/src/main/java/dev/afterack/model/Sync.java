package dev.afterack.model;

/** All that ACKs would tell about a proxy. */
public enum Sync implements Word {
  ACKED,
  NACKED,
  PENDING,
  DISCONNECTED,
  UNKNOWN
}
