package dev.afterack.collector.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KubeconfigsTest {
  private static final String SERVER = "server: 'https://127.0.0.1:1'";
  private static final String FILE =
      """
      apiVersion: v1
      kind: Config
      current-context: prod
      contexts:
        - {name: prod, context: {cluster: a, user: u}}
        - {name: staging, context: {cluster: b, user: u}}
        - {name: orphan, context: {cluster: absent, user: u}}
        - {name: plugin, context: {cluster: a, user: p}}
      clusters:
        - {name: a, cluster: {server: 'https://127.0.0.1:1'}}
        - {name: b, cluster: {server: 'https://127.0.0.1:2'}}
      users: [{name: u, user: {token: hunter2}}, {name: p, user: {exec: {command: ./absent}}}]
      """;

  @Test
  void choosesTheContextAndNeverFallsBackToAnother(@TempDir Path home) throws IOException {
    Files.writeString(Files.createDirectory(home.resolve(".kube")).resolve("config"), FILE);
    Function<@Nullable String, String> server =
        context ->
            new Kubeconfigs(new ClusterAccess(null, context), Map.of("HOME", home.toString()))
                .load()
                .getMasterUrl();
    assertThat(server.apply(null)).contains(":1");
    assertThat(server.apply("staging")).contains(":2");
    assertThatThrownBy(() -> server.apply("stagin"))
        .hasMessageContaining("context stagin (expected: --context with one of prod, staging");
    assertThatThrownBy(() -> server.apply("orphan"))
        .hasMessageContaining("a cluster with a server");
    assertThatThrownBy(() -> server.apply("plugin"))
        .hasMessageContaining("the plugin ./absent cannot be run");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      server: 'https://api.test', proxy-url: 'http://own:1'   | *                  | http://own:1
      server: 'https://api.test', proxy-url: 'socks5://own'   | ''                 | socks5://own:1080
      server: 'https://api.test'                              | ''                 | http://me:pw@corp:80
      server: 'https://api.test'                              | *                  |
      server: 'https://api.test'                              | my_host, *.test    |
      server: 'https://API.test/prefix'                       | api.test:443       |
      server: 'https://api.test'                              | api.test:6443      | http://me:pw@corp:80
      server: 'https://api.test'                              | pi.test,.api.test  | http://me:pw@corp:80
      server: 'https://10.1.2.3:6443'                         | a/b,10.0.0.0/8     |
      server: 'https://11.1.2.3:6443'                         | 10.0.0.0/8         | http://me:pw@corp:80
      server: 'https://[::1]:6443'                            | ''                 |
      """)
  void choosesTheProxyAsKubectlDoes(
      String cluster, String noProxy, @Nullable String proxy, @TempDir Path home)
      throws IOException {
    Map<String, String> environment = Map.of("https_proxy", "me:pw@corp", "NO_PROXY", noProxy);

    Config config = kubeconfig(home, cluster, "token: t", environment).load();

    assertThat(config.getHttpsProxy()).isEqualTo(proxy);
  }

  @Test
  void sendsNoCredentialsInTheClear(@TempDir Path home) throws IOException {
    Config config = kubeconfig(home, "server: 'http://api.test'", "token: t", Map.of()).load();

    assertThat(config.getAutoOAuthToken()).isNull();
  }

  @Test
  void aPluginIsToldOfTheClusterAndRunsAgainOnlyNearItsExpiry(@TempDir Path home)
      throws IOException {
    Files.writeString(home.resolve("ca.crt"), "PEM");
    Path requests = home.resolve("requests");
    String cluster =
        SERVER
            + ", tls-server-name: api, certificate-authority: ca.crt, extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: shop}}]";

    for (Duration life : List.of(Duration.ofHours(1), Duration.ofSeconds(30))) {
      String script =
          """
          echo "$KUBERNETES_EXEC_INFO" >> '%s'
          echo '{"status": {"token": "fresh", "expirationTimestamp": "%s"}}'
          """
              .formatted(requests, Instant.now().plus(life));
      // Tools write empty fields, which count as absent.
      String user = "token: '', tokenFile: '', " + plugin(home, script);
      Kubeconfigs configs = kubeconfig(home, cluster, user, Map.of());
      assertThat(configs.load().getAutoOAuthToken()).isEqualTo("fresh");
      assertThat(configs.load().getAutoOAuthToken()).isEqualTo("fresh");
    }

    assertThat(Files.readAllLines(requests))
        .hasSize(3)
        .first(InstanceOfAssertFactories.STRING)
        .contains(
            "\"tls-server-name\":\"api\"",
            "\"certificate-authority-data\":\"UEVN\"",
            "\"config\":{\"audience\":\"shop\"}");
  }

  @Test
  void aPluginsFailureIsNamed(@TempDir Path home) throws IOException {
    String failing = plugin(home, "echo '{\"status\": {\"token\": \"t\"}}'; exit 3");
    assertThatThrownBy(kubeconfig(home, SERVER, failing, Map.of())::load)
        .hasMessageContaining("exited with code 3");

    String absent = "exec: {command: ./absent, installHint: Install the login tool}";
    assertThatThrownBy(kubeconfig(home, SERVER, absent, Map.of())::load)
        .hasMessageContaining("Install the login tool");

    // A user with a certificate of its own needs no plugin.
    String signedIn = "client-certificate-data: UEVN, " + absent;
    assertThat(kubeconfig(home, SERVER, signedIn, Map.of()).load().getClientCertData())
        .isEqualTo("UEVN");
  }

  private static String plugin(Path home, String script) throws IOException {
    return "exec: {command: sh, args: ['%s'], provideClusterInfo: true}"
        .formatted(Files.writeString(home.resolve("plugin"), script));
  }

  private static Kubeconfigs kubeconfig(
      Path home, String cluster, String user, Map<String, String> environment) throws IOException {
    String text =
        """
        current-context: c
        contexts: [{name: c, context: {cluster: a, user: u}}]
        clusters: [{name: a, cluster: {%s}}]
        users: [{name: u, user: {%s}}]
        """;
    Path file = Files.writeString(home.resolve("config"), text.formatted(cluster, user));
    return new Kubeconfigs(new ClusterAccess(file, null), environment);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsWhatWindowsSavesAndFindsTheFilesBesideIt(String encoding, @TempDir Path home)
      throws IOException {
    String text =
        FILE.replace("token: hunter2", "tokenFile: token")
            .replace("1:1'", "1:1', certificate-authority: ca.pem");
    Charset charset = Charset.forName(encoding);
    Path file =
        Files.writeString(home.resolve("config"), "\uFEFF" + text.replace("\n", "\r\n"), charset);
    Files.writeString(home.resolve("token"), "\uFEFFhunter2\r\n", charset);

    Config config = new Kubeconfigs(new ClusterAccess(file, null), Map.of()).load();

    assertThat(config.getAutoOAuthToken()).isEqualTo("hunter2");
    assertThat(config.getCaCertFile()).isEqualTo(home.resolve("ca.pem").toString());
  }

  @Test
  void saysWhatIsWrongWithoutQuotingTheFile(@TempDir Path home) throws IOException {
    assertThatThrownBy(new Kubeconfigs(new ClusterAccess(null, null), Map.of())::load)
        .hasMessageStartingWith("no kubeconfig is found");
    Path file = home.resolve("config");
    Kubeconfigs given = new Kubeconfigs(new ClusterAccess(file, null), Map.of());
    assertThatThrownBy(given::load).hasMessageContaining("a readable file");
    Files.writeString(file, "kind: Config\nusers:\n\t- name: u");
    assertThatThrownBy(given::load).hasMessageContaining("config:3: malformed");
    for (String broken : List.of("", "hunter2", "users: [{token: hunter2")) {
      Files.writeString(file, broken);
      assertThatThrownBy(given::load)
          .isInstanceOf(KubeException.class)
          .hasMessageNotContaining("hunter2")
          .hasNoCause();
    }
  }
}
