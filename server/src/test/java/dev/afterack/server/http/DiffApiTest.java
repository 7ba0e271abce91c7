package dev.afterack.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.server.Samples;
import dev.afterack.server.config.Auth;
import dev.afterack.server.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DiffApiTest {
  private final FakeService service = new FakeService(Auth.UNSET);

  @AfterEach
  void stop() {
    service.close();
  }

  @Test
  void whatTheModelDoesNotCountIsNotShown() {
    JsonNode diff =
        diff(
            "route/r",
            tree(
                "{'name':'r','vhds':{'a':1},'virtual_hosts':[],'f':{'@undecoded':true},'ca':{'filename':'/ca'},'n':1}"),
            tree(
                "{'name':'r','vhds':{'a':1},'virtual_hosts':[{'name':'x'}],'f':{'more':1},'ca':{'inline_bytes':'AA'},'n':2}"));
    assertThat(changes(diff)).containsExactly("-n: 1", "+n: 2");
  }

  @Test
  void redactedValuesDifferWithoutBeingShown() {
    Value intended =
        Struct.of(Map.of("a", new Value.Redacted("print1"), "b", new Value.Redacted("print2")));
    Value live =
        Struct.of(Map.of("a", new Value.Redacted("print3"), "b", Value.Redacted.BY_SENDER));
    assertThat(changes(diff("secret/s", intended, live)))
        .containsExactly("-a: \"[redacted, and different]\"", "+a: \"[redacted]\"");
  }

  @Test
  void endpointsAreComparedAsEnvoyRebuildsThem() {
    String host = "{'endpoint':{'address':{'socket_address':{'address':'%s','port_value':80}}}%s}";
    String set = "{'endpoints':[{'lb_endpoints':[%s,%s]}]}";
    Value intended = tree(set.formatted(host.formatted("b", ""), host.formatted("a", "")));
    Value live =
        tree(
            set.formatted(
                host.formatted("a", ",'load_balancing_weight':1"), host.formatted("c", "")));
    assertThat(changes(diff("endpoints/e", intended, live)))
        .containsExactly("-- address: \"b:80\"", "+- address: \"c:80\"");
  }

  @Test
  void distantChangesInAHugeResourceGiveAShortAnswer() {
    List<Value> hosts =
        new ArrayList<>(
            IntStream.range(0, 5_000)
                .mapToObj(i -> tree("{'name':'h" + i + "','to':'c'}"))
                .toList());
    Value live = Struct.of(Map.of("virtual_hosts", new Value.Items(hosts)));
    hosts.set(4_900, tree("{'name':'h4900','to':'other'}"));
    hosts.remove(7);
    JsonNode diff =
        diff("route/r", Struct.of(Map.of("virtual_hosts", new Value.Items(hosts))), live);
    assertThat(diff.get("base").valueStream().map(JsonNode::asText))
        .containsExactly(
            "virtual_hosts:",
            "  … 7 unchanged items",
            "  … 4,892 unchanged items",
            "  - name: \"h4900\"",
            "    to: \"other\"",
            "  … 99 unchanged items");
    assertThat(changes(diff)).contains("+  - name: \"h7\"");

    JsonNode alone = diff("route/r", tree("{}"), live);
    assertThat(alone.get("cut").asBoolean()).isTrue();
    assertThat(alone.get("live")).hasSize(1_000);
  }

  private JsonNode diff(String name, Value intended, Value live) {
    service.show(
        Samples.healthy(
            "edge",
            new ResourceStatus(
                ResourceKey.parse(name),
                ResourceState.STALE,
                true,
                "",
                "1",
                "2",
                Content.of(live),
                Content.of(intended),
                Samples.SINCE,
                List.of(),
                List.of())));
    return service.get("/api/v1/diffs/" + name).json();
  }

  private static List<String> changes(JsonNode diff) {
    List<String> base = diff.get("base").valueStream().map(JsonNode::asText).toList();
    List<String> live = diff.get("live").valueStream().map(JsonNode::asText).toList();
    return Stream.concat(
            base.stream().filter(line -> !live.contains(line)).map(line -> "-" + line),
            live.stream().filter(line -> !base.contains(line)).map(line -> "+" + line))
        .toList();
  }

  private static Value tree(String json) {
    return Json.value(json.replace('\'', '"'));
  }
}
