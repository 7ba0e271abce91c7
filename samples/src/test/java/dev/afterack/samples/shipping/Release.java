package dev.afterack.samples.shipping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.kube.Namespace;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.AfterackServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** The Helm chart in one namespace of the real API server. */
record Release(Namespace home, TestBed bed) {
  static final String NAME = "afterack";
  private static final Path CHART = Run.ROOT.resolve("charts/afterack");

  /** Installs or upgrades it with these values, given as YAML. */
  Run apply(String values) {
    Path scratch = bed.directory().resolve("helm");
    var helm =
        new ProcessBuilder(
            RealParts.program("helm").toString(),
            "upgrade",
            "--install",
            NAME,
            CHART.toString(),
            "--namespace=" + home.name(),
            "--kubeconfig=" + home.cluster().adminKubeconfig(),
            "--values=" + bed.write(Path.of("values.yaml"), values));
    helm.environment().keySet().retainAll(List.of("PATH"));
    helm.environment().put("HOME", scratch.toString());
    return Run.of(helm);
  }

  /** The chart's object of a kind such as {@code apps/v1} and {@code deployments}. */
  JsonNode object(String groupAndVersion, String plural) {
    return home.cluster()
        .get("/apis/%s/namespaces/%s/%s/%s".formatted(groupAndVersion, home.name(), plural, NAME));
  }

  JsonNode deployment() {
    return object("apps/v1", "deployments");
  }

  JsonNode pod() {
    return deployment().at("/spec/template/spec");
  }

  String secret(String name, String key) {
    String encoded = core("secrets", name).path("data").path(key).asText();
    return new String(Base64.getDecoder().decode(encoded), UTF_8);
  }

  JsonNode core(String plural, String name) {
    return home.cluster().get("/api/v1/namespaces/%s/%s/%s".formatted(home.name(), plural, name));
  }

  /** What its account may do in a namespace, beyond what every account may, as VERB RESOURCE. */
  Set<String> rightsIn(Namespace namespace) throws IOException {
    Set<String> rights = rights(pod().path("serviceAccountName").asText(), namespace);
    rights.removeAll(rights("default", namespace));
    return rights;
  }

  private Set<String> rights(String account, Namespace namespace) throws IOException {
    Path review =
        bed.write(
            Path.of("review.json"),
            "{\"spec\": {\"namespace\": \"%s\"}}".formatted(namespace.name()));
    String answer =
        Run.of(
                RealParts.program("kubectl").toString(),
                "create",
                "--kubeconfig=" + home.kubeconfig(account),
                "--raw=/apis/authorization.k8s.io/v1/selfsubjectrulesreviews",
                "--filename=" + review)
            .exited(0);
    Set<String> rights = new TreeSet<>();
    for (JsonNode rule : new ObjectMapper().readTree(answer).at("/status/resourceRules")) {
      for (JsonNode verb : rule.path("verbs")) {
        rule.path("resources").forEach(on -> rights.add(verb.asText() + " " + on.asText()));
      }
    }
    return rights;
  }

  /**
   * Stands in for the kubelet: lays out the pod's volumes, and runs its arguments under its service
   * account. Only the root of its paths and the address that it listens on are changed.
   */
  URI start() {
    JsonNode pod = pod();
    JsonNode container = pod.at("/containers/0");
    Path root = bed.directory().resolve("pod-" + UUID.randomUUID());
    Map<String, Path> mounts = new HashMap<>();
    for (JsonNode mount : container.path("volumeMounts")) {
      mounts.put(mount.path("name").asText(), Path.of(root + mount.path("mountPath").asText()));
    }
    for (JsonNode volume : pod.path("volumes")) {
      for (JsonNode source : volume.at("/projected/sources")) {
        project(source, mounts.get(volume.path("name").asText()));
      }
    }
    List<String> arguments = new ArrayList<>();
    for (JsonNode argument : container.path("args")) {
      arguments.add(
          argument
              .asText()
              .replace("=/", "=" + root + "/")
              .replace("=:" + container.at("/ports/0/containerPort").asInt(), "=127.0.0.1:0"));
    }
    assertThat(arguments).startsWith("serve").contains("--listen=127.0.0.1:0");
    arguments.remove(0);
    arguments.add("--kubeconfig=" + home.kubeconfig(pod.path("serviceAccountName").asText()));
    return bed.own(AfterackServer.start(arguments.toArray(String[]::new))).uri();
  }

  private void project(JsonNode source, Path directory) {
    if (source.has("configMap")) {
      for (var file :
          core("configmaps", source.at("/configMap/name").asText()).path("data").properties()) {
        bed.write(directory.resolve(file.getKey()), file.getValue().asText());
      }
    }
    for (JsonNode item : source.at("/secret/items")) {
      bed.write(
          directory.resolve(item.path("path").asText()),
          secret(source.at("/secret/name").asText(), item.path("key").asText()));
    }
  }
}
