package dev.afterack.collector.kube;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The products that {@code --kube} knows. The pages in docs/environments cite each value's source.
 */
public final class Presets {
  private static final Pattern ISTIO_NODE = Pattern.compile("\\w+~[^~]*~([^~]+)\\.([^~.]+)~[^~]*");
  private static final Pattern KGATEWAY_NODE = Pattern.compile("([a-z0-9.-]+)\\.([a-z0-9-]+)");
  private static final Function<String, Optional<String>> NO_POD = node -> Optional.empty();

  private static final String CONTOUR_ADVICE =
      "Contour sends the listener on that port through xDS: check that Envoy reaches Contour, and that network.admin-port is not 0.";

  /** Any Envoy in a pod. */
  public static final Preset ENVOY =
      new Preset("envoy", "", null, null, 9901, Via.POD_IP, "", NO_POD, false);

  // A ztunnel's container has the same name, and its pod lacks the label.
  private static final Preset ISTIO =
      new Preset(
          "istio",
          "service.istio.io/canonical-name",
          "istio-proxy",
          null,
          15000,
          Via.PORT_FORWARD,
          "If the mesh sets another proxyAdminPort, give it with --pod-port.",
          podIn(ISTIO_NODE),
          true);

  private static final Preset ENVOY_GATEWAY =
      new Preset(
          "envoy-gateway",
          "app.kubernetes.io/managed-by=envoy-gateway,app.kubernetes.io/component=proxy",
          "envoy",
          "envoy-gateway-system",
          19000,
          Via.PORT_FORWARD,
          "",
          NO_POD,
          false);

  private static final Preset KGATEWAY =
      new Preset(
          "kgateway",
          "kgateway=kube-gateway",
          "kgateway-proxy",
          null,
          19000,
          Via.PORT_FORWARD,
          "",
          podIn(KGATEWAY_NODE),
          false);

  private static final Preset CONTOUR =
      new Preset(
          "contour",
          "app=envoy",
          "envoy",
          "projectcontour",
          9001,
          Via.PORT_FORWARD,
          CONTOUR_ADVICE,
          NO_POD,
          false);

  private static final Preset CONTOUR_GATEWAY =
      new Preset(
          "contour-gateway",
          "app.kubernetes.io/managed-by=contour-gateway-provisioner",
          "envoy",
          null,
          9001,
          Via.PORT_FORWARD,
          CONTOUR_ADVICE,
          NO_POD,
          false);

  // No container is named: in a pod with several services, each one's name has a suffix.
  private static final Preset CONSUL =
      new Preset(
          "consul",
          "consul.hashicorp.com/connect-inject-status=injected",
          null,
          null,
          19000,
          Via.PORT_FORWARD,
          "",
          NO_POD,
          false);

  // The injector marks a pod with an annotation, which no selector can match.
  private static final Preset KUMA =
      new Preset(
          "kuma",
          "",
          "kuma-sidecar",
          null,
          9901,
          Via.PORT_FORWARD,
          "From 2.14, Kuma binds it to a Unix socket: set the Helm value experimental.envoyAdminUnixSocket to false, and restart the pod.",
          NO_POD,
          false);

  public static final List<Preset> ALL =
      List.of(ENVOY, ISTIO, ENVOY_GATEWAY, KGATEWAY, CONTOUR, CONTOUR_GATEWAY, CONSUL, KUMA);

  private Presets() {}

  /**
   * Finds a preset.
   *
   * @throws IllegalArgumentException with the value and what was expected
   */
  public static Preset named(String name) {
    for (Preset preset : ALL) {
      if (preset.name().equalsIgnoreCase(name.strip())) {
        return preset;
      }
    }
    List<String> names = ALL.stream().map(Preset::name).toList();
    throw new IllegalArgumentException(
        name + " (expected: one of " + String.join(", ", names) + ")");
  }

  /** The pattern's groups are the pod's name and its namespace. */
  private static Function<String, Optional<String>> podIn(Pattern nodeIds) {
    return nodeId -> {
      Matcher node = nodeIds.matcher(nodeId);
      return node.matches() ? Optional.of(node.group(2) + "/" + node.group(1)) : Optional.empty();
    };
  }
}
