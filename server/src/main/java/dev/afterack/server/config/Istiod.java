package dev.afterack.server.config;

import dev.afterack.collector.credentials.HeaderSecret;
import dev.afterack.collector.istiod.IstiodAccess;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the flags or the config file say about istiod. A null is left to the file, and then to the
 * default.
 *
 * @param addresses empty for {@code none}; without any, the Istio preset finds the replicas
 * @param namespace where the preset looks for them
 * @param dumpEvery zero for {@code never}
 */
public record Istiod(
    @Nullable List<AdminAddress> addresses,
    @Nullable String namespace,
    @Nullable HeaderSecret token,
    @Nullable Duration dumpEvery) {
  public static final Istiod UNSET = new Istiod(null, null, null, null);

  private static final String ADDRESS = "HOST:PORT, an http(s) URL, or none";
  private static final String DUMP_EVERY = "a duration of at least 100ms, or never";
  private static final Duration LEAST_DUMP_EVERY = Duration.ofMillis(100);
  private static final Duration DEFAULT_DUMP_EVERY = Duration.ofSeconds(1);

  static Istiod read(ConfigNode section) {
    if (!section.isMapping()) {
      return new Istiod(addresses(section), null, null, null);
    }
    section.withKeys("addresses", "namespace", "bearerToken", "bearerTokenFile", "dumpEvery");
    return new Istiod(
        addresses(section.get("addresses")),
        section.get("namespace").optional("a namespace", KubernetesKeys::name).orElse(null),
        CredentialsSection.secret(section, "bearerToken").orElse(null),
        section.get("dumpEvery").optional(DUMP_EVERY, Istiod::parseDumpEvery).orElse(null));
  }

  private static @Nullable List<AdminAddress> addresses(ConfigNode list) {
    return list.items().isEmpty()
        ? null
        : list.items().stream()
            .flatMap(item -> item.required(ADDRESS, Istiod::parseAddress).stream())
            .toList();
  }

  /** Empty for {@code none}. */
  public static Optional<AdminAddress> parseAddress(String text) {
    return text.strip().equalsIgnoreCase("none")
        ? Optional.empty()
        : Optional.of(AdminAddress.parse(text));
  }

  private static Duration parseDumpEvery(String text) {
    if (text.strip().equalsIgnoreCase("never")) {
      return Duration.ZERO;
    }
    Duration every = Durations.parse(text);
    if (every.compareTo(LEAST_DUMP_EVERY) < 0) {
      throw new IllegalArgumentException(text + " (expected: " + DUMP_EVERY + ")");
    }
    return every;
  }

  /** The replicas that are given by address. */
  public List<AdminAddress> named() {
    return Objects.requireNonNullElse(addresses, List.of());
  }

  public String chosenNamespace() {
    return Objects.requireNonNullElse(namespace, "istio-system");
  }

  public IstiodAccess access() {
    Duration every = Objects.requireNonNullElse(dumpEvery, DEFAULT_DUMP_EVERY);
    return new IstiodAccess(token, every.isZero() ? null : every);
  }

  Istiod over(Istiod file) {
    return new Istiod(
        addresses != null ? addresses : file.addresses,
        namespace != null ? namespace : file.namespace,
        token != null ? token : file.token,
        dumpEvery != null ? dumpEvery : file.dumpEvery);
  }
}
