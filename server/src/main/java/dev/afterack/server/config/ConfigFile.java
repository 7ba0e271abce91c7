package dev.afterack.server.config;

import dev.afterack.collector.credentials.Tls;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.collector.targets.Target;
import dev.afterack.model.SeverityOverride;
import dev.afterack.server.history.StoreSettings;
import dev.afterack.server.metrics.Detail;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The keys of the config file. Each method throws {@link BadInputException} for a wrong value. */
final class ConfigFile {
  private static final String DURATION = "a duration such as 500ms, 15s or 2m";
  private static final String ADMIN_ADDRESS = "HOST:PORT, an http(s) URL or unix:PATH";

  private final ConfigNode root;

  private ConfigFile(ConfigNode root) {
    this.root = root;
  }

  static ConfigFile read(@Nullable Path file, Map<String, String> environment) {
    if (file == null) {
      return new ConfigFile(ConfigNode.root(Path.of(""), new Placeholders(environment), null));
    }
    ConfigNode root = YamlFile.read(file, environment);

    return new ConfigFile(
        root.withKeys(
            "admin",
            "adminAccess",
            "targets",
            "csds",
            "kubernetes",
            "istiod",
            "probe",
            "listen",
            "data",
            "interval",
            "grace",
            "overrides",
            "history",
            "metrics",
            "store",
            "auth",
            "allowedHosts",
            "tls",
            "alerts",
            "reload"));
  }

  Sources sources() {
    return new Sources(
            root.get("admin").items().stream().map(ConfigFile::target).toList(),
            root.get("targets")
                .path("the path of a targets file; addresses go under admin")
                .orElse(null),
            CsdsSection.read(root.get("csds")),
            root.get("probe").optional("true or false", Values::flag).orElse(false),
            KubernetesKeys.read(root.get("kubernetes")),
            Istiod.read(root.get("istiod")))
        .with(AdminAccessSection.read(root.get("admin"), root.get("adminAccess")));
  }

  Optional<ListenAddress> listen() {
    return root.get("listen").optional("HOST:PORT", ListenAddress::parse);
  }

  Optional<Path> data() {
    return root.get("data").path("a directory");
  }

  Optional<Duration> interval() {
    return root.get("interval").optional(DURATION, Values::interval);
  }

  Optional<Duration> grace() {
    return root.get("grace").optional(DURATION, Values::grace);
  }

  List<SeverityOverride> overrides() {
    return Overrides.read(root.get("overrides"));
  }

  AlertConfig alerts(Duration interval) {
    return AlertsSection.read(root.get("alerts"), interval);
  }

  boolean reloadsOverHttp() {
    return root.get("reload")
        .withKeys("http")
        .get("http")
        .optional("true or false", Values::flag)
        .orElse(false);
  }

  Optional<Duration> retention() {
    ConfigNode history = root.get("history").withKeys("retention");
    return history.get("retention").optional("a duration such as 7d", Values::retention);
  }

  Detail metricsDetail() {
    ConfigNode proxyLabel = root.get("metrics").withKeys("proxyLabel").get("proxyLabel");
    return proxyLabel.optional("true or false", Values::flag).orElse(true)
        ? Detail.PROXY
        : Detail.FLEET;
  }

  StoreSettings store(Path dataDir, Duration retention) {
    ConfigNode store =
        root.get("store").secret().withKeys("url", "user", "passwordFile", "password");
    if (store.entries().isEmpty()) {
      return new StoreSettings(dataDir, null, null, null, retention);
    }
    return new StoreSettings(
        dataDir,
        store.get("url").required("a JDBC URL", ConfigFile::jdbcUrl),
        store.get("user").optional("a user name", Function.identity()).orElse(null),
        Secrets.text(store, "password").orElse(null),
        retention);
  }

  Auth auth() {
    return AuthSection.read(root);
  }

  @Nullable Tls tls() {
    return root.entries().containsKey("tls") ? CredentialsSection.serverTls(root.get("tls")) : null;
  }

  private static Target target(ConfigNode item) {
    if (!item.isMapping()) {
      return new Target(item.required(ADMIN_ADDRESS, AdminAddress::parse), Map.of());
    }
    item.withKeys(CredentialsSection.keysAnd("address", "labels"));
    Map<String, String> labels = new TreeMap<>();
    item.get("labels")
        .entries()
        .forEach((name, value) -> labels.put(name, value.required("text", Function.identity())));
    return new Target(item.get("address").required(ADMIN_ADDRESS, AdminAddress::parse), labels);
  }

  private static String jdbcUrl(String text) {
    if (!text.startsWith("jdbc:")) {
      throw new IllegalArgumentException("(expected: a URL that begins with jdbc:)");
    }
    return text;
  }
}
