package dev.afterack.collector.wire;

import java.util.Map;

/**
 * One answer of {@code /stats}, by interned name. Histograms are left out.
 *
 * @param numbers counters and gauges; those above {@link Long#MAX_VALUE} wrap round
 * @param texts text readouts, without quotes
 */
public record StatValues(Map<String, Long> numbers, Map<String, String> texts) {}
