package dev.afterack.model.evidence;

import dev.afterack.model.content.Content;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A listener's {@code error_state}. Envoy's nameless second copy is not kept.
 *
 * @param details Envoy's message, redacted
 * @param attempted the contents that were refused
 */
public record ListenerError(
    String name, String details, @Nullable Instant at, @Nullable Content attempted) {}
