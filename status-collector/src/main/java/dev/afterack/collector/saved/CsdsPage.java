package dev.afterack.collector.saved;

import com.google.protobuf.Message;
import dev.afterack.collector.csds.CsdsAnswers;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intent;
import io.envoyproxy.envoy.service.status.v3.ClientConfig;
import io.envoyproxy.envoy.service.status.v3.ClientStatusResponse;
import io.envoyproxy.envoy.service.status.v3.PerXdsConfig;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Gathers the nodes of a saved CSDS answer, which is then read as a live one is. */
final class CsdsPage {
  private final List<ClientConfig> configs = new ArrayList<>();

  /** Whether a message that stands alone, with its keys in snake_case, is one node's entry. */
  static boolean isEntry(Value message) {
    return message.get("node").has("id")
        && (message.has("generic_xds_configs")
            || message.has("xds_config")
            || message.typeName().endsWith(".ClientConfig"));
  }

  /** Takes an item of an answer's list. */
  void add(Value spelled) {
    if (!spelled.get("node").has("id")) {
      return;
    }
    Value restated = Respelling.of(spelled, ClientConfig.getDescriptor().getFullName());
    ClientConfig.Builder config = ClientConfig.newBuilder();
    ProtoMessages.merge(restated, config);
    config
        .getGenericXdsConfigsBuilderList()
        .forEach(
            item ->
                item.setTypeUrl(OldShapes.currentName(item.getTypeUrl().replaceFirst("^.*/", ""))));
    configs.add(config.build());
  }

  void end(PageSink sink, String at) {
    if (!configs.isEmpty()) {
      ClientStatusResponse answer = ClientStatusResponse.newBuilder().addAllConfig(configs).build();
      Map<String, Intent> nodes =
          new CsdsAnswers(sink.contents).read(answer, Instant.EPOCH).nodes();
      sink.add(at, "csds", counts(nodes), new Page.Csds(nodes));
    }
  }

  @SuppressWarnings("deprecation") // Servers still send xds_config.
  private Map<String, Object> counts(Map<String, Intent> nodes) {
    Map<String, Object> counts = new LinkedHashMap<>();
    counts.put("nodes", nodes.keySet().stream().sorted().toList());
    counts.put(
        "generic_xds_configs",
        SmallPages.tally(
            configs.stream()
                .flatMap(config -> config.getGenericXdsConfigsList().stream())
                .map(
                    item ->
                        item.getTypeUrl().replaceFirst("^.*\\.", "")
                            + ":"
                            + item.getConfigStatus())));
    counts.put(
        "per_xds_config",
        configs.stream()
            .flatMap(config -> config.getXdsConfigList().stream())
            .map(CsdsPage::countsOfType)
            .toList());
    counts.put("client_status", SmallPages.tally(configs.stream().flatMap(CsdsPage::statuses)));
    counts.put(
        "error_state",
        nodes.values().stream()
            .flatMap(node -> node.resources().entrySet().stream())
            .filter(resource -> resource.getValue().delivery() == Intended.Delivery.NACKED)
            .map(resource -> resource.getKey().toString())
            .distinct()
            .sorted()
            .toList());
    return counts;
  }

  private static Map<String, Object> countsOfType(PerXdsConfig config) {
    Map<String, Object> counts = new LinkedHashMap<>();
    config
        .getAllFields()
        .forEach(
            (field, value) -> {
              if (value instanceof Message section) {
                counts.put("type", field.getName());
                section
                    .getAllFields()
                    .forEach(
                        (list, entries) -> {
                          if (entries instanceof List<?> items) {
                            counts.put(list.getName(), items.size());
                          }
                        });
              } else {
                counts.put(field.getName(), value.toString());
              }
            });
    return counts;
  }

  private static Stream<String> statuses(Object value) {
    if (value instanceof List<?> items) {
      return items.stream().flatMap(CsdsPage::statuses);
    }
    if (!(value instanceof Message message)) {
      return Stream.empty();
    }
    return message.getAllFields().entrySet().stream()
        .flatMap(
            field ->
                field.getKey().getName().equals("client_status")
                    ? Stream.of(field.getValue().toString())
                    : statuses(field.getValue()));
  }
}
