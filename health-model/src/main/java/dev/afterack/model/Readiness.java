package dev.afterack.model;

import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a readiness probe needs to know. Each latch holds for the life of one Envoy process.
 *
 * @param down why the proxy cannot be ready, whatever was latched: it drains or refuses connections
 * @param liveProcessStart when the process started, once it has been seen live
 * @param latched whether it has been live and configured, with all its listeners loaded
 * @param latchedListeners the listeners that have had everything that they refer to loaded
 * @param waitingFor why it has not latched yet
 */
public record Readiness(
    @Nullable String down,
    @Nullable Instant liveProcessStart,
    boolean latched,
    Set<String> latchedListeners,
    String waitingFor) {}
