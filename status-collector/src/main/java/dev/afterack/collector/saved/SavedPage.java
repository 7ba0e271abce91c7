package dev.afterack.collector.saved;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was recognised in a file.
 *
 * @param at the keys above it where a tool wrapped it; else empty
 * @param kind such as {@code config_dump} or {@code stats_prometheus}
 * @param proxy the id of the proxy that it was taken to be of; null if it speaks of several
 * @param envoyVersion empty if it does not say
 * @param counts numbers, texts, and lists and maps of those, under Envoy's own names
 */
public record SavedPage(
    String file,
    String at,
    String kind,
    @Nullable String proxy,
    String envoyVersion,
    Map<String, Object> counts) {}
