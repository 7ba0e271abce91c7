package dev.afterack.collector.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class PodReaderTest {
  private static final PodQuery QUERY = new PodQuery(List.of(), false, "", "proxy", 15000);

  @Test
  void aNativeSidecarCountsFromItsFirstStartThroughItsCrashes() throws IOException {
    assertThat(read("proxy", "{'state': {'waiting': {}}").isTarget()).isFalse();
    Pod running = read("proxy", "{'state': {'running': {}}");
    assertThat(running.isTarget()).isTrue();
    assertThat(running.key()).isEqualTo("shop/cart/01234567/[::1]:15000");
    assertThat(running.labels())
        .isEqualTo(Map.of("app", "cart", "namespace", "shop", "pod", "cart"));
    Pod crashed = read("proxy", "{'restartCount': 2, 'state': {'waiting': {}}");
    assertThat(crashed.isTarget()).isTrue();
    assertThat(crashed.running()).isFalse();
  }

  @Test
  void aPodWithoutTheContainerIsLeftOut() throws IOException {
    assertThat(PodReader.read(json("other", "{'state': {'running': {}}"), QUERY)).isNull();
  }

  private static Pod read(String container, String state) throws IOException {
    return Objects.requireNonNull(PodReader.read(json(container, state), QUERY));
  }

  private static JsonNode json(String container, String state) throws IOException {
    return new ObjectMapper()
        .readTree(
            """
        {'metadata': {'namespace': 'shop', 'name': 'cart', 'uid': '0123456789',
           'creationTimestamp': '2030-01-01T00:00:00Z', 'labels': {'app': 'cart', 'pod': 'x'}},
         'spec': {'initContainers': [{'name': '%1$s'}]},
         'status': {'phase': 'Pending', 'podIP': '::1',
           'initContainerStatuses': [%2$s, 'name': '%1$s'}]}}
        """
                .formatted(container, state)
                .replace('\'', '"'));
  }
}
