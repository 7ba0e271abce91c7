package dev.afterack.server.replicas;

/** What follows in a stream of {@link DeltaWriter}. Only add at the end. */
enum Tag {
  SAME,
  NULL,
  TRUE,
  FALSE,
  INT,
  LONG,
  DOUBLE,
  INSTANT,
  DURATION,
  TEXT,
  ENUM,
  RECORD,
  LIST,
  SET,
  MAP,
  SORTED_MAP,
  CONTENT,
  STRUCT,
  /** A value that gets a number, by which it is {@link #KNOWN} from then on. */
  NEW,
  KNOWN
}
