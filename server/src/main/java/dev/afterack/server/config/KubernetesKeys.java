package dev.afterack.server.config;

import dev.afterack.collector.kube.ClusterAccess;
import dev.afterack.collector.kube.Presets;
import dev.afterack.collector.kube.Via;
import dev.afterack.model.Durations;
import dev.afterack.model.Word;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code kubernetes} section of the config file, and the values that it shares with flags. */
public final class KubernetesKeys {
  private static final String FLAG = "true or false";
  private static final int MAX_PORT = 65535;
  private static final int MAX_FORWARDS = 4096;
  private static final long LEAST_BYTES_PER_SECOND = 10_000;
  private static final Pattern SIZE = Pattern.compile("([0-9]{1,6}(?:\\.[0-9]{1,3})?) ?(\\w+)");
  private static final Map<String, Integer> UNITS =
      Map.of(
          "kB",
          1_000,
          "MB",
          1_000_000,
          "GB",
          1_000_000_000,
          "KiB",
          1 << 10,
          "MiB",
          1 << 20,
          "GiB",
          1 << 30);

  private KubernetesKeys() {}

  static Kubernetes read(ConfigNode section) {
    if (section.isAbsent()) {
      return Kubernetes.NONE;
    }
    section.withKeys(
        "preset",
        "namespaces",
        "allNamespaces",
        "selector",
        "kubeconfig",
        "context",
        "container",
        "port",
        "via",
        "maxForwards",
        "maxBytesPerSecond",
        "readinessGate");
    return new Kubernetes(
        section.get("preset").optional("a preset's name", Presets::named).orElse(Presets.ENVOY),
        namespaces(section),
        section
            .get("selector")
            .optional("a label selector such as app=shop", KubernetesKeys::selector)
            .orElse(null),
        new ClusterAccess(
            section.get("kubeconfig").path("a kubeconfig file").orElse(null),
            section
                .get("context")
                .optional("a context's name", KubernetesKeys::context)
                .orElse(null)),
        section.get("container").optional("a container's name", KubernetesKeys::name).orElse(null),
        section.get("port").optional("a port", KubernetesKeys::port).orElse(null),
        section.get("via").optional("pod-ip or port-forward", KubernetesKeys::via).orElse(null),
        section
            .get("maxForwards")
            .optional("a number", text -> upTo(MAX_FORWARDS, "a number", text))
            .orElse(null),
        section
            .get("maxBytesPerSecond")
            .optional("a size such as 5MB", KubernetesKeys::bytes)
            .orElse(null),
        readinessGate(section.get("readinessGate")));
  }

  /** The name of a namespace or a container. */
  public static String name(String text) {
    if (!text.strip().matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
      throw new IllegalArgumentException(
          text + " (expected: a name of up to 63 lower-case letters, digits and hyphens)");
    }
    return text.strip();
  }

  /** The API server checks the syntax. An unset variable must not select everything. */
  public static String selector(String text) {
    return notBlank(text, "a label selector such as app=shop");
  }

  public static String context(String text) {
    return notBlank(text, "a context's name");
  }

  public static int port(String text) {
    return upTo(MAX_PORT, "a port", text);
  }

  public static Via via(String text) {
    return Word.parse(Via.class, text);
  }

  private static List<String> namespaces(ConfigNode section) {
    List<String> named =
        section.get("namespaces").items().stream()
            .map(item -> item.required("a namespace", KubernetesKeys::name))
            .toList();
    ConfigNode all = section.get("allNamespaces");
    if (!all.optional(FLAG, Values::flag).orElse(false)) {
      return named;
    }
    if (!named.isEmpty()) {
      throw all.error("given beside namespaces (expected: one of the two)");
    }
    return Kubernetes.ALL_NAMESPACES;
  }

  private static Kubernetes.@Nullable ReadinessGate readinessGate(ConfigNode gate) {
    if (gate.isMapping()) {
      ConfigNode giveUpAfter = gate.withKeys("giveUpAfter").get("giveUpAfter");
      return new Kubernetes.ReadinessGate(
          giveUpAfter.optional("a duration such as 2m", Durations::parse).orElse(null));
    }
    boolean wanted = gate.optional("true, false or {giveUpAfter: 2m}", Values::flag).orElse(false);
    return wanted ? new Kubernetes.ReadinessGate(null) : null;
  }

  private static long bytes(String text) {
    Matcher size = SIZE.matcher(text.strip());
    long bytes =
        size.matches()
            ? Math.round(Double.parseDouble(size.group(1)) * UNITS.getOrDefault(size.group(2), 0))
            : 0;
    if (bytes < LEAST_BYTES_PER_SECOND) {
      throw new IllegalArgumentException(
          text + " (expected: at least 10kB, in kB, MB, GB, KiB, MiB or GiB)");
    }
    return bytes;
  }

  private static String notBlank(String text, String expected) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("an empty value (expected: " + expected + ")");
    }
    return text.strip();
  }

  private static int upTo(int most, String what, String text) {
    int value = text.strip().matches("[0-9]{1,5}") ? Integer.parseInt(text.strip()) : 0;
    if (value < 1 || value > most) {
      throw new IllegalArgumentException(text + " (expected: " + what + " from 1 to " + most + ")");
    }
    return value;
  }
}
