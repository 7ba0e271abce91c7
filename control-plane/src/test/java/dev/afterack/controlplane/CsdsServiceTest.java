package dev.afterack.controlplane;

import static dev.afterack.controlplane.Fixtures.cluster;
import static dev.afterack.controlplane.Fixtures.parse;
import static io.envoyproxy.controlplane.cache.Resources.V3.CLUSTER_TYPE_URL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Any;
import dev.afterack.controlplane.ScriptedClient.Protocol;
import io.envoyproxy.envoy.config.core.v3.Node;
import io.envoyproxy.envoy.service.status.v3.ClientConfig.GenericXdsConfig;
import io.envoyproxy.envoy.service.status.v3.ClientStatusDiscoveryServiceGrpc;
import io.envoyproxy.envoy.service.status.v3.ClientStatusRequest;
import io.envoyproxy.envoy.service.status.v3.ClientStatusResponse;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsdsServiceTest {
  private static TestServer server;

  @BeforeAll
  static void connectThreeNodes() {
    server = new TestServer();
    server.publish("v1", cluster("a", "1"));
    for (String node :
        List.of(
            """
        id: 'edge-1' metadata {
          fields { key: 'zone' value { string_value: 'east' } }
          fields { key: 'canary' value { bool_value: true } }
          fields { key: 'tags' value { list_value { values { string_value: 'x' } } } }
        }""",
            """
        id: 'Edge-2' metadata {
          fields { key: 'zone' value { null_value: NULL_VALUE } }
          fields { key: 'pod' value { struct_value { fields { key: 'n' value { number_value: 2 } } } } }
        }""",
            "id: 'mesh-1'")) {
      new ScriptedClient(server, Protocol.DELTA, parse(Node.class, node), true)
          .subscribe(CLUSTER_TYPE_URL)
          .ack();
    }
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      node_id { exact: "edge-1" } | edge-1
      node_id { exact: "edge" } | ''
      node_id { prefix: "edge" } | edge-1
      node_id { prefix: "EDGE" ignore_case: true } | Edge-2 edge-1
      node_id { suffix: "-1" } | edge-1 mesh-1
      node_id { contains: "dge" } | Edge-2 edge-1
      node_id { safe_regex { regex: "[a-z]+-.?" } } | edge-1 mesh-1
      node_id { safe_regex { regex: "edge" } } | ''
      node_id { safe_regex { regex: "(?P<kind>[[:lower:]]+)[[:^word:]][[:xdigit:]]" } } | edge-1 mesh-1
      node_metadatas { path { key: "pod" } value { present_match: true } } | ''
      node_metadatas { path { key: "tags" } value { present_match: true } } | ''
      node_id { exact: "edge-1" } } node_matchers { node_id { exact: "mesh-1" } | edge-1 mesh-1
      node_id { suffix: "2" } node_metadatas { path { key: "canary" } value { bool_match: true } } | ''
      node_metadatas { path { key: "canary" } value { bool_match: true } } | edge-1
      node_metadatas { path { key: "canary" } value { bool_match: false } } | ''
      node_metadatas { path { key: "zone" } value { string_match { exact: "east" } } } | edge-1
      node_metadatas { path { key: "zone" } value { null_match {} } } | Edge-2
      node_metadatas { path { key: "zone" } value { present_match: false } } | mesh-1
      node_metadatas { path { key: "pod" } path { key: "n" } value { double_match { exact: 2 } } } | Edge-2
      node_metadatas { path { key: "pod" } path { key: "n" } value { double_match { range { end: 2 } } } } | ''
      node_metadatas { path { key: "tags" } value { list_match { one_of { string_match { exact: "x" } } } } } | edge-1
      node_metadatas { path { key: "zone" } value { or_match { value_matchers { null_match {} } value_matchers { string_match { prefix: "e" } } } } } | Edge-2 edge-1
      """)
  void selectsNodes(String matcher, String ids) {
    assertThat(
            String.join(
                " ",
                server.fetch(matching(matcher)).getConfigList().stream()
                    .map(each -> each.getNode().getId())
                    .toList()))
        .isEqualTo(ids);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      node_id {} | node_matchers[0].node_id: no pattern
      node_id { custom {} } | node_matchers[0].node_id: custom
      node_id { safe_regex { regex: "(" } } | node_matchers[0].node_id.safe_regex: ( (expected
      node_metadatas { value { bool_match: true } } | node_matchers[0].node_metadatas[0].path: empty
      node_metadatas { path { key: "a" } } | node_matchers[0].node_metadatas[0].value: no pattern
      """)
  void refusesABadMatcherWithItsPlace(String matcher, String message) {
    assertThatThrownBy(() -> server.fetch(matching(matcher)))
        .hasMessageStartingWith("INVALID_ARGUMENT: " + message);
  }

  @Test
  void refusesARegexThatBacktracksWithoutReading() {
    String request = "node_id { safe_regex { regex: '%sz' } }".formatted("(a?|b?)".repeat(60));
    var wanted = NodeMatchers.compile(matching(request).getNodeMatchersList());
    assertThatThrownBy(() -> wanted.test(Node.getDefaultInstance())).hasMessageContaining("steps");
  }

  @Test
  void refusesARegexThatBacktracksWithoutEnd() {
    var wanted =
        NodeMatchers.compile(
            matching("node_id { safe_regex { regex: '(.*a){20}b' } }").getNodeMatchersList());
    assertThatThrownBy(() -> wanted.test(Node.newBuilder().setId("a".repeat(60)).build()))
        .hasMessageContaining("steps");
  }

  @Test
  void aStreamAnswersEachRequestAndCanLeaveOutContents() {
    BlockingQueue<Object> events = new LinkedBlockingQueue<>();
    StreamObserver<ClientStatusRequest> requests =
        ClientStatusDiscoveryServiceGrpc.newStub(server.channel)
            .streamClientStatus(
                new StreamObserver<>() {
                  @Override
                  public void onNext(ClientStatusResponse response) {
                    events.add(response.getConfig(0).getGenericXdsConfigs(0));
                  }

                  @Override
                  public void onError(Throwable error) {
                    events.add(error);
                  }

                  @Override
                  public void onCompleted() {
                    events.add("completed");
                  }
                });
    requests.onNext(ClientStatusRequest.getDefaultInstance());
    requests.onNext(ClientStatusRequest.newBuilder().setExcludeResourceContents(true).build());
    requests.onCompleted();

    GenericXdsConfig full = (GenericXdsConfig) ScriptedClient.eventually(events);
    assertThat(full.getXdsConfig()).isEqualTo(Any.pack(cluster("a", "1")));
    assertThat(ScriptedClient.eventually(events))
        .isEqualTo(full.toBuilder().clearXdsConfig().build());
    assertThat(ScriptedClient.eventually(events)).isEqualTo("completed");
  }

  private static ClientStatusRequest matching(String matcher) {
    return parse(ClientStatusRequest.class, "node_matchers { " + matcher + " }");
  }
}
