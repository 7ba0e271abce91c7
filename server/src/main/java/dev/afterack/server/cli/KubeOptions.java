package dev.afterack.server.cli;

import static dev.afterack.server.cli.SourceOptions.read;
import static dev.afterack.server.cli.SourceOptions.readIfGiven;

import dev.afterack.collector.kube.ClusterAccess;
import dev.afterack.collector.kube.Preset;
import dev.afterack.collector.kube.Presets;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.Kubernetes;
import dev.afterack.server.config.KubernetesKeys;
import dev.afterack.server.config.Values;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that find proxies in Kubernetes. They are spelled as kubectl's where it has them. */
final class KubeOptions {
  @Option(
      names = "--kube",
      paramLabel = "PRESET",
      completionCandidates = PresetNames.class,
      description = "Find Envoys in Kubernetes: ${COMPLETION-CANDIDATES}.")
  @Nullable String preset;

  @Option(
      names = {"--namespace", "-n"},
      paramLabel = "NAME",
      split = ",",
      description = "Repeatable. Default: the context's namespace.")
  List<String> namespaces = new ArrayList<>();

  @Option(
      names = {"--all-namespaces", "-A"},
      description = "Look in every namespace.")
  boolean allNamespaces;

  @Option(
      names = {"--pods", "-l"},
      paramLabel = "SELECTOR",
      description = "Only the pods that match this Kubernetes label selector.")
  @Nullable String selector;

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "Default: as kubectl, or else the pod's service account.")
  @Nullable String kubeconfig;

  @Option(
      names = "--context",
      paramLabel = "NAME",
      description = "The kubeconfig's context to use.")
  @Nullable String context;

  @Option(
      names = "--pod-port",
      paramLabel = "PORT",
      description = "The admin port in each pod. Default: the preset's.")
  @Nullable String port;

  @Option(
      names = "--via",
      paramLabel = "pod-ip|port-forward",
      description = "The way to that port. Default: the preset's.")
  @Nullable String via;

  Kubernetes kubernetes() {
    if (allNamespaces && !namespaces.isEmpty()) {
      throw new BadInputException(
          "--all-namespaces: given beside --namespace (expected: one of the two)");
    }
    return new Kubernetes(
        readIfGiven("--kube", preset, Presets::named),
        allNamespaces
            ? Kubernetes.ALL_NAMESPACES
            : namespaces.stream()
                .map(text -> read("--namespace", text, KubernetesKeys::name))
                .toList(),
        readIfGiven("--pods", selector, KubernetesKeys::selector),
        new ClusterAccess(
            readIfGiven("--kubeconfig", kubeconfig, Values::path),
            readIfGiven("--context", context, KubernetesKeys::context)),
        null,
        readIfGiven("--pod-port", port, KubernetesKeys::port),
        readIfGiven("--via", via, KubernetesKeys::via),
        null,
        null,
        null);
  }

  /** For the help and for shell completion. */
  static final class PresetNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Presets.ALL.stream().map(Preset::name).iterator();
    }
  }
}
