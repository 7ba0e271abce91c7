package dev.afterack.server.config;

import dev.afterack.model.Policy;
import java.util.Map;
import java.util.Optional;

/** What a command needs to poll by itself. It reads neither the store's password nor the token. */
public record Polling(Sources sources, Policy policy) {

  /**
   * Flags first, then the config file, then the defaults.
   *
   * @throws BadInputException if the file is wrong
   */
  public static Polling resolve(Flags flags, Map<String, String> environment) {
    ConfigFile file = ConfigFile.read(flags.config(), environment);
    Policy defaults = Settings.DEFAULT_POLICY;
    return new Polling(
        flags.sources().over(file.sources()),
        new Policy(
            Optional.ofNullable(flags.interval()).or(file::interval).orElse(defaults.interval()),
            Optional.ofNullable(flags.grace()).or(file::grace).orElse(defaults.grace()),
            file.overrides()));
  }
}
