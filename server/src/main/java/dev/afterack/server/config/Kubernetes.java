package dev.afterack.server.config;

import dev.afterack.collector.kube.ClusterAccess;
import dev.afterack.collector.kube.PodQuery;
import dev.afterack.collector.kube.Preset;
import dev.afterack.collector.kube.Via;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the flags or the config file say about Kubernetes. A null is left to the file, and then to
 * the preset.
 *
 * @param namespaces empty if none is named; {@link #ALL_NAMESPACES} stands for all
 */
public record Kubernetes(
    @Nullable Preset preset,
    List<String> namespaces,
    @Nullable String selector,
    ClusterAccess access,
    @Nullable String container,
    @Nullable Integer port,
    @Nullable Via via,
    @Nullable Integer maxForwards,
    @Nullable Long maxBytesPerSecond,
    @Nullable ReadinessGate readinessGate) {
  public static final List<String> ALL_NAMESPACES = List.of("*");
  public static final Kubernetes NONE =
      new Kubernetes(
          null, List.of(), null, new ClusterAccess(null, null), null, null, null, null, null, null);

  private static final int DEFAULT_MAX_FORWARDS = 128;
  private static final long DEFAULT_BYTES_PER_SECOND = 5_000_000;

  /** Sets a condition on the pods that wait for it. */
  public record ReadinessGate(@Nullable Duration giveUpAfter) {}

  public boolean isGiven() {
    return !equals(NONE);
  }

  /**
   * The preset, once flags and file are merged.
   *
   * @throws BadInputException if neither names one
   */
  public Preset chosenPreset() {
    if (preset == null) {
      throw new BadInputException(
          "a Kubernetes flag is given without --kube (expected: --kube PRESET, or a `kubernetes` section in the file given with --config)");
    }
    return preset;
  }

  public Via chosenVia() {
    return Objects.requireNonNullElse(via, chosenPreset().via());
  }

  public int chosenMaxForwards() {
    return Objects.requireNonNullElse(maxForwards, DEFAULT_MAX_FORWARDS);
  }

  /**
   * The pods that both the preset and the user select.
   *
   * @throws BadInputException if that would be every pod
   */
  public PodQuery query() {
    Preset chosen = chosenPreset();
    String both =
        Stream.of(chosen.selector(), Objects.requireNonNullElse(selector, ""))
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(","));
    String envoy = first(container, chosen.container());
    if (both.isEmpty() && envoy == null) {
      throw new BadInputException(
          "the preset "
              + chosen.name()
              + " does not know which pods hold an Envoy (expected: --pods app=edge, or `selector` or `container` under `kubernetes`)");
    }
    boolean all = namespaces.equals(ALL_NAMESPACES);
    return new PodQuery(
        all
            ? List.of()
            : namespaces.isEmpty()
                ? Stream.ofNullable(chosen.namespace()).toList()
                : namespaces.stream().distinct().toList(),
        all,
        both,
        envoy,
        Objects.requireNonNullElse(port, chosen.port()));
  }

  /** A command that reads once has no default, since its first reads would age before its last. */
  Kubernetes budgeted() {
    return isGiven() && maxBytesPerSecond == null
        ? new Kubernetes(
            preset,
            namespaces,
            selector,
            access,
            container,
            port,
            via,
            maxForwards,
            DEFAULT_BYTES_PER_SECOND,
            readinessGate)
        : this;
  }

  Kubernetes over(Kubernetes file) {
    return new Kubernetes(
        first(preset, file.preset),
        namespaces.isEmpty() ? file.namespaces : namespaces,
        first(selector, file.selector),
        new ClusterAccess(
            first(access.kubeconfig(), file.access.kubeconfig()),
            first(access.context(), file.access.context())),
        first(container, file.container),
        first(port, file.port),
        first(via, file.via),
        first(maxForwards, file.maxForwards),
        first(maxBytesPerSecond, file.maxBytesPerSecond),
        first(readinessGate, file.readinessGate));
  }

  private static <T> @Nullable T first(@Nullable T preferred, @Nullable T fallback) {
    return preferred != null ? preferred : fallback;
  }
}
