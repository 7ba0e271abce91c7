package dev.afterack.server.http;

import dev.afterack.alerts.CurrentAlert;
import dev.afterack.alerts.ReceiverStatus;
import dev.afterack.alerts.Silence;
import dev.afterack.server.alerts.AlertDesk;
import dev.afterack.server.config.ReloadStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The operations of a backend that has no alerts and no config file. */
final class ViewOnly implements Operations, AlertDesk {
  static final ViewOnly INSTANCE = new ViewOnly();

  private final ReloadStatus config = new ReloadStatus(Instant.now(), null, List.of());

  private ViewOnly() {}

  @Override
  public AlertDesk desk() {
    return this;
  }

  @Override
  public ReloadStatus config() {
    return config;
  }

  @Override
  public boolean reloadsOverHttp() {
    return false;
  }

  @Override
  public ReloadStatus reload() {
    return config;
  }

  @Override
  public List<CurrentAlert> alerts() {
    return List.of();
  }

  @Override
  public List<ReceiverStatus> receivers() {
    return List.of();
  }

  @Override
  public @Nullable String kindOf(String receiver) {
    return null;
  }

  @Override
  public @Nullable String storeError() {
    return null;
  }

  @Override
  public List<Silence> silences() {
    return List.of();
  }

  @Override
  public boolean addSilence(Silence silence, Instant now) {
    throw new HttpProblem(503, "This server keeps no silences.");
  }

  @Override
  public Optional<Silence> endSilence(String id, Instant now) {
    return Optional.empty();
  }
}
