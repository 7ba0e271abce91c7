package dev.afterack.collector.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.net.InetAddresses;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes from a pod's JSON the little that is needed. */
final class PodReader {
  private static final Interner<String> TEXTS = Interners.newWeakInterner();
  private static final int MAX_PORT = 65535;

  private PodReader() {}

  /** Null for one that has finished, has no address yet, or lacks Envoy's container. */
  static @Nullable Pod read(JsonNode pod, PodQuery query) {
    JsonNode metadata = pod.path("metadata");
    JsonNode spec = pod.path("spec");
    JsonNode status = pod.path("status");
    String phase = status.path("phase").asText();
    String ip = status.path("podIP").asText();
    JsonNode annotations = metadata.path("annotations");
    boolean grpc = annotations.has(Pod.GRPC_ANNOTATION);
    // The application's own container serves CSDS, whatever a mesh has injected beside it.
    String container = grpc ? null : query.container();
    if (phase.equals("Succeeded") || phase.equals("Failed") || !InetAddresses.isInetAddress(ip)) {
      return null;
    }
    // A native sidecar is an init container, and runs while its pod is still pending.
    if (container != null
        && having("name", container, spec.path("containers"), spec.path("initContainers"))
            .isEmpty()) {
      return null;
    }
    List<JsonNode> states =
        having(
            "name",
            container,
            status.path("containerStatuses"),
            status.path("initContainerStatuses"));
    boolean running =
        states.isEmpty() || states.stream().anyMatch(state -> state.path("state").has("running"));
    boolean started =
        (container == null || states.isEmpty())
            ? phase.equals("Running") || phase.equals("Unknown")
            : running || hasRun(states.get(0));
    return new Pod(
        TEXTS.intern(metadata.path("namespace").asText()),
        metadata.path("name").asText(),
        metadata.path("uid").asText(),
        ip,
        port(annotations.path(grpc ? Pod.GRPC_ANNOTATION : Pod.PORT_ANNOTATION), query.port()),
        grpc,
        labels(metadata),
        having("controller", "true", metadata.path("ownerReferences")).stream()
            .map(owner -> TEXTS.intern(owner.path("uid").asText()))
            .findFirst()
            .orElse(""),
        Instant.parse(metadata.path("creationTimestamp").asText()),
        spec.path("hostNetwork").asBoolean(),
        started,
        started && running,
        metadata.hasNonNull("deletionTimestamp"),
        condition(spec, status));
  }

  private static boolean hasRun(JsonNode container) {
    return container.path("restartCount").asInt() > 0
        || container.path("state").has("terminated")
        || container.path("lastState").has("terminated");
  }

  private static int port(JsonNode annotation, int fallback) {
    if (annotation.isMissingNode()) {
      return fallback;
    }
    String text = annotation.asText().strip();
    int port = text.matches("[0-9]{1,5}") ? Integer.parseInt(text) : 0;
    return port > MAX_PORT ? 0 : port;
  }

  private static Map<String, String> labels(JsonNode metadata) {
    Map<String, String> labels = new TreeMap<>();
    metadata
        .path("labels")
        .properties()
        .forEach(
            label ->
                labels.put(TEXTS.intern(label.getKey()), TEXTS.intern(label.getValue().asText())));
    labels.put("namespace", TEXTS.intern(metadata.path("namespace").asText()));
    labels.put("pod", metadata.path("name").asText());
    labels.values().removeIf(String::isEmpty);
    return ImmutableSortedMap.copyOf(labels);
  }

  private static Pod.Condition condition(JsonNode spec, JsonNode status) {
    if (having("conditionType", Pod.READINESS_GATE, spec.path("readinessGates")).isEmpty()) {
      return Pod.Condition.NOT_DECLARED;
    }
    return having("type", Pod.READINESS_GATE, status.path("conditions")).stream()
        .map(
            set ->
                set.path("status").asText().equals("True")
                    ? Pod.Condition.TRUE
                    : Pod.Condition.FALSE)
        .findFirst()
        .orElse(Pod.Condition.UNSET);
  }

  /** The items whose field has this value, or all of them for null. */
  private static List<JsonNode> having(String field, @Nullable String value, JsonNode... lists) {
    return Stream.of(lists)
        .flatMap(JsonNode::valueStream)
        .filter(item -> value == null || item.path(field).asText().equals(value))
        .toList();
  }
}
