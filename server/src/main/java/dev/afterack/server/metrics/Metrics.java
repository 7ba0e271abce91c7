package dev.afterack.server.metrics;

import dev.afterack.model.Outcome;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceType;
import dev.afterack.server.Version;
import dev.afterack.server.alerts.AlertDesk;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Everything that {@code /metrics} shows. Thread-safe; instances share nothing. */
public final class Metrics {
  public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private static final Duration[] APPLY_BUCKETS =
      Stream.of(
              100, 250, 500, 1_000, 2_500, 5_000, 10_000, 15_000, 30_000, 60_000, 120_000, 300_000,
              600_000)
          .map(Duration::ofMillis)
          .toArray(Duration[]::new);

  /** Micrometer's meters whose names break Prometheus's conventions. */
  private static final Set<String> MISNAMED =
      Set.of("system.cpu.count", "process.cpu.time", "jvm.buffer.count");

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Map<ResourceType, Timer> applyDurations = new ConcurrentHashMap<>();

  /** The fleet is asked for once per scrape, on the scraping thread. */
  public Metrics(Supplier<Collection<Proxy>> fleet, Detail detail) {
    registry.config().meterFilter(MeterFilter.deny(id -> MISNAMED.contains(id.getName())));
    registry.getPrometheusRegistry().register(new FleetCollector(fleet, detail));
    // A histogram that began with its first change would hide that change from a rate.
    for (ResourceType type : EnumSet.complementOf(EnumSet.of(ResourceType.PROXY))) {
      applyDurations.put(type, applyDuration(type));
    }
    Gauge.builder("afterack.build.info", () -> 1)
        .description("The version of Afterack that runs.")
        .tag("version", Version.current())
        .register(registry);
    new JvmMemoryMetrics().bindTo(registry);
    new JvmThreadMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new FileDescriptorMetrics().bindTo(registry);
  }

  /** Counts the changes that an assessment saw become effective. */
  public void observe(Outcome outcome) {
    for (Outcome.Applied applied : outcome.applied()) {
      // The sender's clock may be ahead of ours, and a timer would drop the negative time.
      Duration took = applied.took().isNegative() ? Duration.ZERO : applied.took();
      applyDurations.computeIfAbsent(applied.type(), this::applyDuration).record(took);
    }
  }

  /**
   * Counts one poll.
   *
   * @param source the kind of source, {@code admin} or {@code csds}; never an address
   */
  public void polled(String source, boolean ok) {
    // Both series start together, so that a rate sees the first error.
    polls(source, "ok").increment(ok ? 1 : 0);
    polls(source, "error").increment(ok ? 0 : 1);
  }

  /**
   * Adds a gauge that is read at each scrape.
   *
   * @param name in full, such as {@code afterack_store_healthy}
   */
  public void gauge(String name, String help, DoubleSupplier value) {
    Gauge.builder(name, value::getAsDouble).description(help).register(registry);
  }

  /** Adds a counter that is read at each scrape. Its name gets {@code _total} at its end. */
  public void counter(String name, String help, DoubleSupplier value) {
    FunctionCounter.builder(name, this, unused -> value.getAsDouble())
        .description(help)
        .register(registry);
  }

  /** Adds the series of alerts and receivers, which are read at each scrape. */
  public void watch(AlertDesk desk) {
    registry.getPrometheusRegistry().register(new AlertCollector(desk));
  }

  /** The text of one scrape. Its cost grows with the fleet, so keep it off the event loop. */
  public String scrape() {
    return registry.scrape(CONTENT_TYPE);
  }

  private Counter polls(String source, String result) {
    return Counter.builder("afterack.polls")
        .description("Polls, by kind of source and result.")
        .tags("source", source, "result", result)
        .register(registry);
  }

  private Timer applyDuration(ResourceType type) {
    return Timer.builder("xds.apply.duration")
        .description("Time from a change being sent, or first seen, to being effective.")
        .tag("type", type.word())
        .serviceLevelObjectives(APPLY_BUCKETS)
        .register(registry);
  }
}
