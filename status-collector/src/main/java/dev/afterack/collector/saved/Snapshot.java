package dev.afterack.collector.saved;

import java.io.IOException;
import java.io.Writer;
import java.util.List;

/**
 * Every look that one {@code check} took at live proxies. Assessing them again, in their order and
 * at their times, gives the same result.
 *
 * @param unread why each control plane or targets file that gave no answer gave none
 */
public record Snapshot(List<SavedProxy> proxies, List<String> unread) {
  /**
   * Writes it as JSON. What was redacted is named only under a key that is then forgotten.
   *
   * @param keepDigests whether resources with redacted values keep their live digests, against
   *     which a reader could test guesses at those values
   */
  public void write(Writer out, boolean keepDigests) throws IOException {
    SnapshotWriter.write(this, out, keepDigests);
  }
}
