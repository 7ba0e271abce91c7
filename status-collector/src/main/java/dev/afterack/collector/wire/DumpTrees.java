package dev.afterack.collector.wire;

import dev.afterack.model.content.Value;

/** Reads a config dump from parts that are parsed already, as a saved one's are. Use it once. */
public final class DumpTrees {
  private final ConfigDumpParser parser;
  private int count;

  DumpTrees(ConfigDumpParser parser) {
    this.parser = parser;
  }

  /** Takes a field of a section, or one entry of it. Field names must be in snake_case. */
  public void take(String field, Value value) {
    if (parser.wants(field)) {
      ParsedJson.split(value, piece -> take(field, piece));
    }
  }

  private void take(String field, Json piece) {
    if (++count > JsonSplitter.MAX_PIECES) {
      throw new MalformedAnswerException(
          "it has more than " + JsonSplitter.MAX_PIECES + " entries");
    }
    parser.take(field, piece);
  }

  public ConfigDump finish() {
    return parser.result();
  }
}
