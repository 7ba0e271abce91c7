package dev.afterack.model.evidence;

import dev.afterack.model.Word;
import dev.afterack.model.content.Content;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a config dump. A name can have several: one for each phase, and more than one active
 * route table or secret where it is fetched from differently spelled config sources.
 *
 * @param version empty where the dump gives none
 * @param updatedAt on Envoy's clock
 */
public record Dumped(
    String name, Phase phase, String version, @Nullable Instant updatedAt, Content content) {

  /** Where in its life an entry is. */
  public enum Phase implements Word {
    /** From the bootstrap. */
    STATIC,
    ACTIVE,
    WARMING,
    DRAINING;

    public boolean serves() {
      return this == STATIC || this == ACTIVE;
    }
  }
}
