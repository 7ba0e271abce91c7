package dev.afterack.samples.kube;

import dev.afterack.samples.RealParts;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.AfterackServer;
import dev.afterack.server.cli.AfterackCommand;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A test bed, a namespace, and an Afterack that watches it as a service account of few rights. */
final class KubeBed implements AutoCloseable {
  static final String ACCOUNT = "afterack";
  static final String WATCH = "[{apiGroups: [''], resources: [pods], verbs: [list, watch]}]";

  final KubeCluster cluster = RealParts.kubernetes();
  final Namespace namespace = cluster.namespace("shop");
  final TestBed bed;
  private final Backend app;

  /** What a command printed, and its exit code. */
  record Run(int code, String output) {}

  KubeBed() {
    RealParts.needEnvoy();
    bed = new TestBed(Protocol.DELTA);
    app = bed.backend("app");
    namespace.serviceAccount(ACCOUNT);
  }

  void allow(String rules) {
    namespace.allow(ACCOUNT, rules);
  }

  Envoy envoy(String nodeId) {
    Envoy envoy = bed.envoy(nodeId);
    Story.serveShop(envoy, app);
    return envoy.start();
  }

  TestPod pod(String name, Envoy envoy) {
    return namespace.pod(name, envoy).label("app", "edge");
  }

  /** The keys go under {@code kubernetes}. */
  AfterackServer serve(String keys, String... flags) {
    return serve(namespace.kubeconfig(ACCOUNT), keys, flags);
  }

  AfterackServer serve(Path kubeconfig, String keys, String... flags) {
    return serveOn(
        "store: {url: 'jdbc:h2:mem:" + UUID.randomUUID() + "'}\n", kubeconfig, keys, flags);
  }

  AfterackServer serveOn(String store, Path kubeconfig, String keys, String... flags) {
    String id = UUID.randomUUID().toString();
    String config = store + "kubernetes: {kubeconfig: '%s', %s}".formatted(kubeconfig, keys);
    var arguments = new ArrayList<>(List.of(flags));
    arguments.addAll(
        List.of(
            "--listen",
            "127.0.0.1:0",
            "--interval",
            "1s",
            "--grace",
            "1s",
            "--config",
            bed.write(bed.directory().resolve(id), config).toString()));
    return bed.own(AfterackServer.start(arguments.toArray(String[]::new)));
  }

  /** Runs a command line, split at its spaces, under the service account. */
  Run run(String line) {
    StringWriter out = new StringWriter();
    String[] arguments = (line + " --kubeconfig " + namespace.kubeconfig(ACCOUNT)).split(" ", -1);
    int code = AfterackCommand.run(new PrintWriter(out), new PrintWriter(out), arguments);
    return new Run(code, out.toString());
  }

  /** Waits until these are all the proxies, each as {@code POD=VERDICT}. */
  static void awaitPods(AfterackApi api, String... expected) {
    Await.value(
        () ->
            List.of(expected)
                + ", with "
                + api.get("/api/v1/proxies").body()
                + api.get("/api/v1/sources").body(),
        () ->
            Optional.of(
                    api.proxies().stream()
                        .map(
                            proxy ->
                                proxy.field("labels").path("pod").asText() + "=" + proxy.verdict())
                        .sorted()
                        .toList())
                .filter(List.of(expected)::equals));
  }

  static void awaitText(AfterackApi api, String path, String text) {
    Await.value(
        () -> text + " in " + api.get(path).body(),
        () -> Optional.of(api.get(path).body()).filter(body -> body.contains(text)));
  }

  /** Returns when this proxy has been read that many times more. */
  static void awaitPolls(AfterackApi api, String id, int polls) {
    for (int i = 0; i < polls; i++) {
      Instant now = Instant.now();
      Await.until(
          "a poll of " + id,
          () ->
              api.proxies().stream()
                  .anyMatch(proxy -> proxy.id().equals(id) && proxy.hasEvidenceAfter(now)));
    }
  }

  @Override
  public void close() {
    bed.close();
  }
}
