package dev.afterack.model.analysis;

import dev.afterack.model.check.Counters;
import java.util.Arrays;

/**
 * Envoy's process-wide Wasm stats at one poll, or their movement between two.
 *
 * @param count live instances
 * @param created instances that were started, trials included
 */
record WasmReading(long count, long created, long fetches, long failedFetches, long cacheHits) {

  static WasmReading of(Counters counters) {
    return new WasmReading(
        counters.value(WasmLoads.COUNT),
        counters.names("wasm.").stream()
            .filter(name -> name.endsWith(".created"))
            .mapToLong(counters::value)
            .sum(),
        counters.value("wasm.remote_load_fetch_successes"),
        counters.value("wasm.remote_load_fetch_failures"),
        counters.value("wasm.remote_load_cache_hits"));
  }

  static WasmReading parse(String note) {
    long[] parts = Arrays.stream(note.split(" ", -1)).mapToLong(Long::parseLong).toArray();
    return new WasmReading(parts[0], parts[1], parts[2], parts[3], parts[4]);
  }

  String note() {
    return count + " " + created + " " + fetches + " " + failedFetches + " " + cacheHits;
  }

  WasmReading since(WasmReading earlier) {
    return new WasmReading(
        count - earlier.count,
        rise(earlier.created, created),
        rise(earlier.fetches, fetches),
        rise(earlier.failedFetches, failedFetches),
        rise(earlier.cacheHits, cacheHits));
  }

  /** These counters start again when the config that first made them is gone. */
  private static long rise(long from, long to) {
    return to >= from ? to - from : to;
  }
}
