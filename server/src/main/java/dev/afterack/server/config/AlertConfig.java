package dev.afterack.server.config;

import dev.afterack.alerts.AlertSettings;
import dev.afterack.alerts.receivers.ReceiverSettings;
import java.util.List;
import java.util.Optional;

/**
 * The {@code alerts} section: when alerts fire, and who can be told. Names are unique and known.
 */
public record AlertConfig(AlertSettings settings, List<ReceiverSettings> receivers) {
  public Optional<ReceiverSettings> receiver(String name) {
    return receivers.stream().filter(receiver -> receiver.name().equals(name)).findFirst();
  }
}
