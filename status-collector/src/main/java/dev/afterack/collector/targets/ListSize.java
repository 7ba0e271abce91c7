package dev.afterack.collector.targets;

import java.io.StringReader;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;

/** How long a list of targets a heap can take. */
record ListSize(long heapBytes) {
  static final ListSize OF_THIS_HEAP = new ListSize(Runtime.getRuntime().maxMemory());

  private static final int BYTES_PER_TARGET = 32 << 10;

  /** Room for each target to be a group with a dozen labels. */
  private static final int NODES_PER_TARGET = 32;

  long maxTargets() {
    return heapBytes / BYTES_PER_TARGET;
  }

  /** Whether the text's tree fits, which takes a hundred times its size. It builds none. */
  boolean admits(Yaml parser, String text) {
    long left = maxTargets() * NODES_PER_TARGET;
    if (text.length() > left) {
      for (Event event : parser.parse(new StringReader(text))) {
        if (event instanceof NodeEvent && --left < 0) {
          return false;
        }
      }
    }
    return true;
  }
}
