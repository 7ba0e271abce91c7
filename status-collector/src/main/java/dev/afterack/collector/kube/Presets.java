package dev.afterack.collector.kube;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The products that {@code --kube} knows. */
public final class Presets {
  private static final Pattern ISTIO_NODE = Pattern.compile("\\w+~[^~]*~([^~]+)\\.([^~.]+)~[^~]*");

  /** Any Envoy in a pod. */
  public static final Preset ENVOY =
      new Preset("envoy", "", null, 9901, null, Via.POD_IP, node -> Optional.empty(), false, null);

  private static final Preset ISTIO =
      new Preset(
          "istio",
          "service.istio.io/canonical-name",
          "istio-proxy",
          15000,
          null,
          Via.PORT_FORWARD,
          Presets::istioPod,
          true,
          "istiod");

  public static final List<Preset> ALL = List.of(ENVOY, ISTIO);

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

  private static Optional<String> istioPod(String nodeId) {
    Matcher node = ISTIO_NODE.matcher(nodeId);
    return node.matches() ? Optional.of(node.group(2) + "/" + node.group(1)) : Optional.empty();
  }
}
