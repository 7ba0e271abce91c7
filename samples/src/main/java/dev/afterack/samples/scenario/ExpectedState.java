package dev.afterack.samples.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.samples.testbed.ResourceType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A resource's state, in the API and in {@code xds_resource_state}. */
public final class ExpectedState extends Expect {
  private final String type;
  private final String name;
  private final String state;
  private final List<String> words = new ArrayList<>();
  private @Nullable Boolean serving;

  ExpectedState(ResourceType type, String name, String state) {
    this.type = type.word();
    this.name = name;
    this.state = state;
  }

  /** Whether some version of it is in use. */
  public ExpectedState serving(boolean serving) {
    this.serving = serving;
    return this;
  }

  /** The reason holds each of these, in either case. */
  public ExpectedState because(String... phrases) {
    words.addAll(List.of(phrases));
    return this;
  }

  String resource() {
    return type + " " + name;
  }

  @Override
  List<String> unmet(ProxyView proxy) {
    JsonNode found = proxy.resource(type, name);
    if (!found.path("state").asText().equals(state)) {
      return List.of(resource() + " should be " + state);
    }
    if (serving != null && found.path("serving").asBoolean() != serving) {
      return List.of(resource() + " should have serving=" + serving);
    }
    if (!words.stream().allMatch(phrase -> ProxyView.says(found.path("reason").asText(), phrase))) {
      return List.of("the reason of " + resource() + " should say " + words);
    }
    var labels = Map.of("type", type, "name", name, "state", state);
    if (!state.equals("effective") && proxy.metric("xds_resource_state", labels) < 1) {
      return List.of("xds_resource_state does not show " + resource() + " as " + state);
    }
    return List.of();
  }

  /** What is left of this state after healing. */
  List<String> leftover(ProxyView proxy) {
    if (!proxy.resource(type, name).path("state").asText("effective").equals("effective")) {
      return List.of(resource() + " should be effective or gone");
    }
    if (proxy.metric("xds_resource_state", Map.of("type", type, "name", name)) > 0) {
      return List.of("xds_resource_state still shows " + resource());
    }
    return List.of();
  }
}
