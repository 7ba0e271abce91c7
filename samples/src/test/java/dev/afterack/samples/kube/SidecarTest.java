package dev.afterack.samples.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.collector.targets.TextFiles;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.server.AfterackServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SidecarTest {
  @Test
  void theSampleIsAcceptedAndItsProbeFollowsEnvoy() {
    try (KubeBed kube = new KubeBed()) {
      String[] objects = TextFiles.read(Path.of("kubernetes/sidecar.yaml")).split("\n---\n", -1);
      String strict = "?fieldValidation=Strict";
      JsonNode configMap =
          kube.cluster.create(kube.namespace.path("configmaps") + strict, objects[0]);
      JsonNode deployment =
          kube.cluster.create(
              "/apis/apps/v1/namespaces/" + kube.namespace.name() + "/deployments" + strict,
              objects[1]);
      String probe =
          deployment.at("/spec/template/spec/containers/1/readinessProbe/httpGet/path").asText();

      Path home = kube.bed.directory();
      kube.bed.write(home.resolve("token"), "a-token-of-some-length");
      String config =
          configMap.at("/data/afterack.yaml").asText().replace("/run/afterack", home.toString());
      Envoy envoy = kube.envoy("edge");
      AfterackServer server =
          kube.bed.own(
              AfterackServer.start(
                  "--config",
                  kube.bed.write(home.resolve("afterack.yaml"), config).toString(),
                  "--admin",
                  envoy.admin().target(),
                  "--listen",
                  "127.0.0.1:0",
                  "--data",
                  home.resolve("data").toString()));
      var api = new AfterackApi(server.uri());

      Await.until("the probe to pass", () -> api.get(probe).status() == 200);
      envoy.stop();
      Await.until("the probe to fail", () -> api.get(probe).status() == 503);
    }
  }
}
