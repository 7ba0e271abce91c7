package dev.afterack.server.cli;

import static dev.afterack.server.cli.SourceOptions.read;
import static dev.afterack.server.cli.SourceOptions.readIfGiven;

import dev.afterack.collector.credentials.HeaderSecret;
import dev.afterack.server.config.Istiod;
import dev.afterack.server.config.KubernetesKeys;
import dev.afterack.server.config.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that make istiod a source of intent. */
final class IstiodOptions {
  @Option(
      names = "--istiod",
      paramLabel = "HOST:PORT",
      arity = "1..*",
      description =
          "Each istiod replica's monitoring port, or none. Default with --kube istio: its pods.")
  List<String> addresses = new ArrayList<>();

  @Option(
      names = "--istiod-namespace",
      paramLabel = "NAME",
      description = "Where --kube istio finds istiod. Default: istio-system.")
  @Nullable String namespace;

  @Option(
      names = "--istiod-token-file",
      paramLabel = "FILE",
      description = "A bearer token for the addresses of --istiod.")
  @Nullable String tokenFile;

  Istiod istiod() {
    return new Istiod(
        addresses.isEmpty()
            ? null
            : addresses.stream()
                .flatMap(text -> read("--istiod", text, Istiod::parseAddress).stream())
                .toList(),
        readIfGiven("--istiod-namespace", namespace, KubernetesKeys::name),
        readIfGiven(
            "--istiod-token-file", tokenFile, text -> HeaderSecret.inFile(Values.path(text))),
        null);
  }
}
