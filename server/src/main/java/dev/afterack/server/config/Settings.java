package dev.afterack.server.config;

import dev.afterack.model.Policy;
import dev.afterack.server.history.StoreSettings;
import dev.afterack.server.metrics.Detail;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that the service needs to run: flags first, then the config file, then the defaults. */
public record Settings(
    Sources sources,
    Policy policy,
    ListenAddress listen,
    Auth auth,
    StoreSettings store,
    Detail metricsDetail) {
  public static final Policy DEFAULT_POLICY =
      new Policy(Duration.ofSeconds(15), Duration.ofSeconds(30));
  private static final String DEFAULT_LISTEN = "127.0.0.1:9480";
  private static final Path DEFAULT_DATA = Path.of("afterack-data");
  private static final Duration DEFAULT_RETENTION = Duration.ofDays(7);

  /**
   * The settings of {@code serve}.
   *
   * @throws BadInputException if they are wrong, or unsafe together
   */
  public static Settings resolve(Flags flags, Map<String, String> environment) {
    ConfigFile file = ConfigFile.read(flags.config(), environment);
    Sources sources = flags.sources().over(file.sources());
    Policy policy =
        new Policy(
            first(flags.interval(), file.interval(), DEFAULT_POLICY.interval()),
            first(flags.grace(), file.grace(), DEFAULT_POLICY.grace()),
            file.overrides());
    ListenAddress listen =
        first(flags.listen(), file.listen(), ListenAddress.parse(DEFAULT_LISTEN));
    StoreSettings store =
        file.store(
            first(flags.data(), file.data(), DEFAULT_DATA),
            file.retention().orElse(DEFAULT_RETENTION));
    Auth auth = file.auth();
    if (auth.isUnset() && !listen.ip().isLoopbackAddress()) {
      throw new BadInputException(
          "listen: "
              + listen
              + " can be reached from other machines (expected: `auth: {tokenFile: FILE}` or"
              + " `auth: none` in the file given with --config, or a loopback address)");
    }
    return new Settings(sources, policy, listen, auth, store, file.metricsDetail());
  }

  /** The sources alone, for a command that needs neither the store's password nor the token. */
  public static Sources sources(
      @Nullable Path config, Sources flags, Map<String, String> environment) {
    return flags.over(ConfigFile.read(config, environment).sources());
  }

  /** The policy of {@code check}, which takes only the overrides from the file. */
  public static Policy checkPolicy(@Nullable Path config, Map<String, String> environment) {
    return new Policy(
        DEFAULT_POLICY.interval(),
        DEFAULT_POLICY.grace(),
        ConfigFile.read(config, environment).overrides());
  }

  private static <T> T first(@Nullable T flag, Optional<T> configured, T fallback) {
    return flag != null ? flag : configured.orElse(fallback);
  }
}
