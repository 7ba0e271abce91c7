package dev.afterack.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.collector.kube.ClusterAccess;
import dev.afterack.collector.kube.PodQuery;
import dev.afterack.collector.kube.Via;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubernetesTest {
  private static final Kubernetes NAMESPACE_FLAG =
      new Kubernetes(
          null,
          List.of("shop"),
          null,
          new ClusterAccess(null, null),
          null,
          null,
          null,
          null,
          null,
          null);

  @Test
  void aFlagReplacesOnlyItsOwnKey(@TempDir Path home) throws IOException {
    Kubernetes merged =
        NAMESPACE_FLAG.over(
            read(
                home, "{allNamespaces: true, selector: app=edge, port: 19000, via: port-forward}"));
    assertThat(merged.query())
        .isEqualTo(new PodQuery(List.of("shop"), false, "app=edge", null, 19000));
    assertThat(merged.chosenVia()).isEqualTo(Via.PORT_FORWARD);
    assertThat(merged.readinessGate()).isNull();
  }

  @Test
  void refusesWhatWouldSelectTooMuchOrNothing(@TempDir Path home) {
    assertThatThrownBy(NAMESPACE_FLAG::query).hasMessageContaining("without --kube");
    Map.of(
            "{preset: envoy}",
            "does not know which pods",
            "{selector: ' '}",
            "kubernetes.selector: an empty value",
            "{preset: isto}",
            "isto (expected: one of",
            "{namespaces: [a/b]}",
            "a/b (expected: a name",
            "{namespaces: a, allNamespaces: true}",
            "one of the two",
            "{maxBytesPerSecond: 5000000}",
            "5000000 (expected: at least 10kB, in kB, MB",
            "{maxBytesPerSecond: 5Mb}",
            "kubernetes.maxBytesPerSecond: 5Mb",
            "{maxBytesPerSecond: 0MB}",
            "at least 10kB",
            "{port: 0}",
            "a port from 1 to 65535")
        .forEach(
            (section, why) ->
                assertThatThrownBy(() -> read(home, section).query()).hasMessageContaining(why));
  }

  @Test
  void onlyAServerHasABudgetByDefault(@TempDir Path home) throws IOException {
    assertThat(read(home, "{preset: istio}").maxBytesPerSecond()).isNull();
    assertThat(read(home, "{preset: istio}").budgeted().maxBytesPerSecond()).isEqualTo(5_000_000);
    assertThat(read(home, "{maxBytesPerSecond: 1.5MiB}").budgeted().maxBytesPerSecond())
        .isEqualTo(3 << 19);
    assertThat(Kubernetes.NONE.budgeted().isGiven()).isFalse();
  }

  private static Kubernetes read(Path home, String section) throws IOException {
    Path file = Files.writeString(home.resolve("afterack.yaml"), "kubernetes: " + section);
    return ConfigFile.read(file, Map.of()).sources().kubernetes();
  }
}
