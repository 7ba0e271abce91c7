package dev.afterack.collector.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubeconfigsTest {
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

  @Test
  void saysWhatIsWrongWithoutQuotingTheFile(@TempDir Path home) throws IOException {
    assertThatThrownBy(new Kubeconfigs(new ClusterAccess(null, null), Map.of())::load)
        .hasMessageStartingWith("no kubeconfig is found");
    Path file = home.resolve("config");
    Kubeconfigs given = new Kubeconfigs(new ClusterAccess(file, null), Map.of());
    assertThatThrownBy(given::load).hasMessageContaining("a readable file");
    for (String broken : List.of("", "hunter2", "users: [{token: hunter2")) {
      Files.writeString(file, broken);
      assertThatThrownBy(given::load)
          .isInstanceOf(KubeException.class)
          .hasMessageNotContaining("hunter2")
          .hasNoCause();
    }
  }
}
