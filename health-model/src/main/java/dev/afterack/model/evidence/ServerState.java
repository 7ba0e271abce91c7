package dev.afterack.model.evidence;

import dev.afterack.model.Word;

/** What {@code /ready} says. */
public enum ServerState implements Word {
  PRE_INITIALIZING,
  INITIALIZING,
  LIVE,
  DRAINING,
  /** No page that tells could be read. */
  UNKNOWN
}
