package dev.afterack.collector.saved;

import dev.afterack.model.evidence.Evidence;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A proxy as files show it.
 *
 * @param address of its admin API, where a snapshot gives it
 * @param looks to be assessed in this order; only a snapshot has more than one
 * @param skipped the sections and pages that the files lack
 */
public record SavedProxy(
    String id,
    Map<String, String> labels,
    @Nullable String address,
    List<Look> looks,
    List<String> skipped) {

  /** Evidence, and the time as of which it is judged. */
  public record Look(Instant at, Evidence evidence) {}
}
