package dev.afterack.server;

import dev.afterack.server.alerts.AlertDesk;
import dev.afterack.server.alerts.Alerting;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.ReloadStatus;
import dev.afterack.server.config.Settings;
import dev.afterack.server.http.Operations;
import dev.afterack.server.metrics.Metrics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the config again. It is checked whole before any part of it is used. */
final class Reloader implements Operations {
  private static final Logger log = LoggerFactory.getLogger(Reloader.class);

  private final Supplier<Settings> source;
  private final Settings started;
  private final Alerting alerting;
  private final List<Consumer<Settings>> users = new ArrayList<>();
  private volatile ReloadStatus status = new ReloadStatus(Instant.now(), null, List.of());
  private volatile boolean overHttp;
  private boolean closed;

  Reloader(Supplier<Settings> source, Settings started, Alerting alerting, Metrics metrics) {
    this.source = source;
    this.started = started;
    this.alerting = alerting;
    this.overHttp = started.reloadsOverHttp();
    metrics.gauge(
        "afterack_config_last_reload_successful",
        "1 unless the latest reload was refused.",
        () -> status.error() == null ? 1 : 0);
    metrics.gauge(
        "afterack_config_last_reload_success_timestamp_seconds",
        "When the config in use was read.",
        () -> status.loadedAt().toEpochMilli() / 1000.0);
    metrics.gauge(
        "afterack_config_restart_needed",
        "1 while the file has changes that only a restart applies.",
        () -> status.restartNeeded().isEmpty() ? 0 : 1);
  }

  synchronized void onReload(Consumer<Settings> user) {
    users.add(user);
  }

  synchronized void close() {
    closed = true;
  }

  @Override
  public AlertDesk desk() {
    return alerting;
  }

  @Override
  public ReloadStatus config() {
    return status;
  }

  @Override
  public boolean reloadsOverHttp() {
    return overHttp;
  }

  @Override
  public synchronized ReloadStatus reload() {
    if (closed) {
      return status;
    }
    Settings next;
    List<String> restartNeeded;
    try {
      next = source.get();
      restartNeeded = next.keysNeedingRestart(started);
      alerting.configure(next.alerts());
    } catch (BadInputException e) {
      return refuse(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      log.error("Failed to reload the config", e);
      return refuse("Afterack failed to read it. Its log has the cause.");
    }
    users.forEach(user -> user.accept(next));
    overHttp = next.reloadsOverHttp();
    status = new ReloadStatus(Instant.now(), null, restartNeeded);
    if (restartNeeded.isEmpty()) {
      log.info("The config was reloaded");
    } else {
      log.warn(
          "The config was reloaded, except for these keys, which need a restart: {}",
          String.join(", ", restartNeeded));
    }
    return status;
  }

  private ReloadStatus refuse(String why) {
    status = new ReloadStatus(status.loadedAt(), why, status.restartNeeded());
    log.error(
        "The config was not reloaded, and the old one stays in use: {}", Terminal.escape(why));
    return status;
  }
}
