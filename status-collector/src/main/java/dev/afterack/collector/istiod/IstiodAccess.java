package dev.afterack.collector.istiod;

import dev.afterack.collector.credentials.HeaderSecret;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How each replica is asked.
 *
 * @param token sent as a bearer token
 * @param dumpEvery the least time between two config dumps of one replica; null for no dumps
 */
public record IstiodAccess(@Nullable HeaderSecret token, @Nullable Duration dumpEvery) {}
