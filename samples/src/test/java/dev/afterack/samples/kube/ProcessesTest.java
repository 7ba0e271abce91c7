package dev.afterack.samples.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.JavaProcess;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.ChildProcess;
import dev.afterack.server.Main;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The program in a process of its own, with no config file and the rights of one namespace. */
class ProcessesTest {
  private static final Pattern DASHBOARD = Pattern.compile("http://127\\.0\\.0\\.1:\\d+/");

  @AutoClose private final KubeBed kube = new KubeBed();

  @BeforeEach
  void allow() {
    kube.allow(KubeBed.WATCH);
    kube.allow("[{apiGroups: [''], resources: [pods/portforward], verbs: [get, create]}]");
  }

  @Test
  void checkPassesWithoutTheRightToSeeIstiod() throws IOException, InterruptedException {
    kube.pod("web-0", kube.envoy("web"))
        .label("service.istio.io/canonical-name", "web")
        .container("istio-proxy")
        .behindKubelet()
        .start();
    Path log = kube.bed.directory().resolve("check.log");
    ProcessBuilder command =
        new ProcessBuilder(
                JavaProcess.command(
                    List.of(
                        Main.class.getName(),
                        "check",
                        "--kube",
                        "istio",
                        "-n",
                        kube.namespace.name())))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    command.environment().put("KUBECONFIG", kube.namespace.kubeconfig(KubeBed.ACCOUNT).toString());

    Process check = command.start();
    kube.bed.<AutoCloseable>own(check::destroyForcibly);

    assertThat(check.waitFor(Await.LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
    String output = Files.readString(log);
    assertThat(output)
        .startsWith("OK web")
        .contains("istiod was not found", "list pods in namespace istio-system")
        .endsWith("Passes. 1 proxy: 1 ok.\n");
    assertThat(check.exitValue()).isZero();
  }

  @Test
  void serveSignsInWithAClientCertificateAndStopsQuietly() {
    kube.pod("web-0", kube.envoy("web-0"))
        .label("app.kubernetes.io/name", "envoy")
        .label("app.kubernetes.io/component", "proxy")
        .label("app.kubernetes.io/managed-by", "envoy-gateway")
        .behindKubelet()
        .start();
    Certificate user =
        kube.cluster.certificateOf(
            "system:serviceaccount:" + kube.namespace.name() + ":" + KubeBed.ACCOUNT);
    Path kubeconfig =
        kube.cluster.kubeconfig(
            kube.namespace.name(),
            "{client-certificate-data: %s, client-key-data: %s}"
                .formatted(base64(user.pem()), base64(user.keyPem())));

    ChildProcess serve =
        kube.bed.own(
            JavaProcess.start(
                kube.bed.directory().resolve("serve.log"),
                List.of(
                    Main.class.getName(),
                    "serve",
                    "--kube=envoy-gateway",
                    "--namespace=" + kube.namespace.name(),
                    "--kubeconfig=" + kubeconfig,
                    "--listen=127.0.0.1:0",
                    "--data=" + kube.bed.directory().resolve("data"))));

    JavaProcess.awaitOutput(serve, "http://127.0.0.1:");
    String uri = DASHBOARD.matcher(serve.log()).results().findFirst().orElseThrow().group();
    KubeBed.awaitPods(new AfterackApi(URI.create(uri)), "web-0=ok");
    ProcessHandle.of(serve.pid()).orElseThrow().destroy();
    Await.until("it to stop", () -> !serve.isAlive());
    assertThat(serve.log()).contains("Stopped").doesNotContain("WARN", "ERROR", "Exception");
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
