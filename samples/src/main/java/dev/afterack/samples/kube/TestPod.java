package dev.afterack.samples.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Yaml;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A pod object that points at a local process. Its status is written as a kubelet would. */
public final class TestPod {
  private final Namespace namespace;
  private final KubeCluster cluster;
  private final String name;
  private final Address admin;
  private final Map<String, String> labels = new TreeMap<>();
  private String container = "envoy";
  private String gates = "[]";
  private String portAnnotation = "afterack.dev/admin-port";
  private String ip;

  TestPod(Namespace namespace, String name, Address admin) {
    this.namespace = namespace;
    this.cluster = namespace.cluster();
    this.name = name;
    this.admin = admin;
    this.ip = admin.host();
  }

  public TestPod label(String key, String value) {
    labels.put(key, value);
    return this;
  }

  public TestPod container(String containerName) {
    container = containerName;
    return this;
  }

  public TestPod grpc() {
    portAnnotation = "afterack.dev/grpc-port";
    return this;
  }

  public TestPod readinessGate(String conditionType) {
    gates = "[{conditionType: %s}]".formatted(conditionType);
    return this;
  }

  /** Gives it an address at which nothing listens, so that only a port-forward gets there. */
  public TestPod behindKubelet() {
    ip = cluster.address().host();
    return this;
  }

  /** Creates it, pending and without an address. */
  public TestPod create() {
    String pairs =
        labels.entrySet().stream()
            .map(label -> Yaml.quote(label.getKey()) + ": " + Yaml.quote(label.getValue()))
            .collect(Collectors.joining(", "));
    cluster.create(
        namespace.path("pods"),
        """
        metadata: {name: %s, labels: {%s}, annotations: {%s: '%d'}}
        spec: {nodeName: %s, readinessGates: %s, containers: [{name: %s, image: envoy}]}
        """
            .formatted(
                name, pairs, portAnnotation, admin.port(), KubeCluster.NODE, gates, container));
    cluster.kubelet().host(namespace.name(), name, admin.host());
    return this;
  }

  /** Says that its container runs. */
  public TestPod run() {
    return status(
        """
        {"phase": "Running", "podIP": "%s", "podIPs": [{"ip": "%1$s"}], "containerStatuses": [
          {"name": "%s", "image": "envoy", "state": {"running": {}}}]}
        """
            .formatted(ip, container));
  }

  public TestPod start() {
    return create().run();
  }

  /** Merges JSON into its status. */
  public TestPod status(String json) {
    cluster.send(
        "PATCH", path() + "/status", KubeCluster.MERGE_PATCH, "{\"status\": " + json + "}");
    return this;
  }

  /** Asks for its deletion. It stays, terminating, until {@link #delete}. */
  public void terminate() {
    cluster.send("DELETE", path(), "application/json", "");
  }

  public void delete() {
    cluster.send("DELETE", path() + "?gracePeriodSeconds=0", "application/json", "");
  }

  public JsonNode read() {
    return cluster.get(path());
  }

  /** A missing node if it has none of that type. */
  public JsonNode condition(String type) {
    JsonNode conditions = read().at("/status/conditions");
    for (JsonNode condition : conditions) {
      if (condition.path("type").asText().equals(type)) {
        return condition;
      }
    }
    return conditions.path(type);
  }

  String path() {
    return namespace.path("pods/" + name);
  }
}
