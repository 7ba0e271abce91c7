package dev.afterack.samples.bench;

import dev.afterack.samples.testbed.TestBedException;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What wrk saw in one short run, or in several together.
 *
 * @param latencies how many requests took each number of microseconds
 */
record Slice(long requests, long micros, SortedMap<Long, Long> latencies) {
  /** Percentiles cannot be added up, so this has wrk print its whole histogram. */
  static final String SCRIPT =
      """
      function done(summary, latency)
        local errors = summary.errors
        print("total", summary.requests, summary.duration,
          errors.connect + errors.read + errors.write + errors.status + errors.timeout)
        for i = 1, #latency do print("took", latency(i)) end
      end
      """;

  static Slice parse(String report) {
    SortedMap<Long, Long> latencies = new TreeMap<>();
    Slice slice = null;
    for (String[] fields : report.lines().map(line -> line.split("\t", -1)).toList()) {
      if (fields[0].equals("took")) {
        latencies.put(Long.parseLong(fields[1]), Long.parseLong(fields[2]));
      } else if (fields[0].equals("total") && fields[3].equals("0")) {
        slice = new Slice(Long.parseLong(fields[1]), Long.parseLong(fields[2]), latencies);
      }
    }
    if (slice == null || latencies.isEmpty()) {
      throw new TestBedException("wrk had errors, or no answers:\n" + report);
    }
    return slice;
  }

  static Slice sum(List<Slice> slices) {
    SortedMap<Long, Long> latencies = new TreeMap<>();
    slices.forEach(
        slice -> slice.latencies.forEach((took, count) -> latencies.merge(took, count, Long::sum)));
    return new Slice(
        slices.stream().mapToLong(Slice::requests).sum(),
        slices.stream().mapToLong(Slice::micros).sum(),
        latencies);
  }

  double perSecond() {
    return (double) requests * 1e6 / (double) micros;
  }

  double p99Millis() {
    long left = latencies.values().stream().mapToLong(Long::longValue).sum() * 99 / 100;
    for (Map.Entry<Long, Long> bucket : latencies.entrySet()) {
      left -= bucket.getValue();
      if (left < 0) {
        return (double) bucket.getKey() / 1e3;
      }
    }
    throw new IllegalStateException("no request was answered");
  }
}
