package dev.afterack.server.config;

import dev.afterack.collector.credentials.Tls;
import dev.afterack.model.Policy;
import dev.afterack.server.history.StoreSettings;
import dev.afterack.server.metrics.Detail;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that the service needs to run: flags first, then the config file, then the defaults. */
public record Settings(
    Sources sources,
    Policy policy,
    ListenAddress listen,
    @Nullable Tls tls,
    Auth auth,
    StoreSettings store,
    Detail metricsDetail,
    AlertConfig alerts,
    boolean reloadsOverHttp) {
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
    requireAuthOffLoopback(auth, listen);
    return new Settings(
        sources,
        policy,
        listen,
        file.tls(),
        auth,
        store,
        file.metricsDetail(),
        file.alerts(policy.interval()),
        file.reloadsOverHttp());
  }

  /**
   * The keys in which these settings differ from those of a running service, and which it cannot
   * take up.
   *
   * @throws BadInputException if the rest would be unsafe where that service listens
   */
  public List<String> keysNeedingRestart(Settings running) {
    requireAuthOffLoopback(auth, running.listen);
    Map<String, Function<Settings, @Nullable Object>> fixed = new TreeMap<>();
    fixed.put("listen", Settings::listen);
    fixed.put("tls", Settings::tls);
    fixed.put("interval", settings -> settings.policy.interval());
    fixed.put("grace", settings -> settings.policy.grace());
    fixed.put("targets", settings -> settings.sources.targetsFile());
    fixed.put("probe", settings -> settings.sources.probe());
    fixed.put("kubernetes", settings -> settings.sources.kubernetes());
    fixed.put("istiod", settings -> settings.sources.istiod());
    fixed.put("data", settings -> settings.store.dataDir());
    fixed.put(
        "store",
        settings ->
            Arrays.asList(settings.store.url(), settings.store.user(), settings.store.password()));
    fixed.put("history.retention", settings -> settings.store.retention());
    fixed.put("metrics.proxyLabel", Settings::metricsDetail);
    fixed.values().removeIf(value -> Objects.equals(value.apply(this), value.apply(running)));
    return List.copyOf(fixed.keySet());
  }

  /** The store alone, for a command that neither polls nor listens. */
  public static StoreSettings store(
      Path config, @Nullable Path data, Map<String, String> environment) {
    ConfigFile file = ConfigFile.read(config, environment);
    return file.store(
        first(data, file.data(), DEFAULT_DATA), file.retention().orElse(DEFAULT_RETENTION));
  }

  /** The alerts alone, for a command that needs neither the store's password nor the token. */
  public static AlertConfig alerts(Path config, Map<String, String> environment) {
    return ConfigFile.read(config, environment).alerts(DEFAULT_POLICY.interval());
  }

  private static void requireAuthOffLoopback(Auth auth, ListenAddress listen) {
    if (auth.isUnset() && !listen.ip().isLoopbackAddress()) {
      throw new BadInputException(
          "listen: "
              + listen
              + " can be reached from other machines (expected: `auth: {tokenFile: FILE}` or"
              + " `auth: none` in the file given with --config, or a loopback address)");
    }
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
