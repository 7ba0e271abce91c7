package dev.afterack.server.cli;

import dev.afterack.collector.csds.CsdsSource;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.collector.targets.Target;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.Sources;
import dev.afterack.server.config.Values;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say where proxies are found. */
final class SourceOptions {
  @Option(
      names = "--admin",
      paramLabel = "URL",
      arity = "1..*",
      description =
          "An Envoy admin API: HOST:PORT, an http(s) URL or unix:PATH; or a proxyless gRPC application: grpc:HOST:PORT. Repeatable.")
  List<String> admin = new ArrayList<>();

  @Option(
      names = "--targets",
      paramLabel = "FILE",
      description = "Admin addresses and labels, in Prometheus's file-discovery format.")
  @Nullable String targets;

  @Option(
      names = "--csds",
      paramLabel = "HOST:PORT",
      arity = "1..*",
      description =
          "A control plane's CSDS service, in plaintext; the config file has more. Repeatable.")
  List<String> csds = new ArrayList<>();

  @Option(
      names = "--probe",
      description = "Also connect to each proxy's own listeners, and check who answers.")
  boolean probe;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A YAML config file. Flags win over it.")
  @Nullable String config;

  @Mixin final KubeOptions kube = new KubeOptions();

  @Mixin IstiodOptions istiod = new IstiodOptions();

  Sources sources() {
    return new Sources(
        admin.stream()
            .map(text -> new Target(read("--admin", text, AdminAddress::parse), Map.of()))
            .toList(),
        readIfGiven("--targets", targets, Values::path),
        csds.stream().map(text -> read("--csds", text, CsdsSource::at)).toList(),
        probe,
        kube.kubernetes(),
        istiod.istiod());
  }

  @Nullable Path configFile() {
    return readIfGiven("--config", config, Values::path);
  }

  static Sources requireAny(Sources sources) {
    if (sources.isEmpty()) {
      throw new BadInputException(
          "no source is given (expected: --admin 127.0.0.1:9901, --targets FILE, --csds HOST:PORT, --kube PRESET,"
              + " or the same in the file given with --config)");
    }
    return sources;
  }

  static <T> @Nullable T readIfGiven(
      String flag, @Nullable String text, Function<String, T> parser) {
    return text == null ? null : read(flag, text, parser);
  }

  static <T> T read(String flag, String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(
          flag + ": " + Values.withoutCredentials(String.valueOf(e.getMessage())));
    }
  }
}
