package dev.afterack.server.chain;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.Severity;
import dev.afterack.model.Verdict;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.server.Samples;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One proxy's resources and findings, written as YAML. */
final class MadeUpConfig {
  private static final YAMLMapper YAML = new YAMLMapper();

  private final Map<String, ResourceStatus> resources = new HashMap<>();
  private final List<Finding> findings = new ArrayList<>();

  MadeUpConfig listener(String name, String... chains) {
    return with("listener/" + name, "{filter_chains: [%s]}".formatted(String.join(",", chains)));
  }

  static String chain(String serverName, String table, String... httpFilters) {
    return """
        {filter_chain_match: {server_names: [%s]},
         filters: [{name: hcm, typed_config: {rds: {route_config_name: %s}, http_filters: [%s]}}]}
        """
        .formatted(serverName, table, String.join(",", httpFilters));
  }

  MadeUpConfig table(String name, Stream<String> clusters) {
    String routes =
        clusters.map("{route: {cluster: %s}}"::formatted).collect(Collectors.joining(","));
    return with("route/" + name, "{virtual_hosts: [{routes: [%s]}]}".formatted(routes));
  }

  MadeUpConfig cluster(String name) {
    return with("cluster/" + name, "{name: %s, type: EDS}".formatted(name))
        .with("endpoints/" + name, "{}");
  }

  MadeUpConfig with(String key, String yaml) {
    try {
      return put(key, ResourceState.EFFECTIVE, Content.of(value(YAML.readTree(yaml))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives the subject a state too; {@code missing} takes its contents away. */
  MadeUpConfig finding(FindingCode code, String subject, ResourceState state, String... related) {
    ResourceStatus was = resources.get(subject);
    put(subject, state, was == null || state == ResourceState.MISSING ? null : was.live());
    return finding(code, code.severity(), ResourceKey.parse(subject), Set.of(), related);
  }

  MadeUpConfig finding(
      FindingCode code,
      Severity severity,
      ResourceKey subject,
      Set<String> culprits,
      String... related) {
    List<ResourceKey> others = Stream.of(related).map(ResourceKey::parse).toList();
    findings.add(
        new Finding(
            code,
            severity,
            subject,
            others,
            List.of(),
            "",
            "",
            List.of(),
            Samples.SINCE,
            culprits));
    return this;
  }

  Chain draw(@Nullable String focus) {
    ResourceStatus[] all = resources.values().toArray(ResourceStatus[]::new);
    return Chain.of(Samples.proxy("edge", Verdict.FAILING, findings, all).assessment(), focus);
  }

  private MadeUpConfig put(String key, ResourceState state, @Nullable Content live) {
    resources.put(
        key,
        new ResourceStatus(
            ResourceKey.parse(key),
            state,
            true,
            "",
            null,
            null,
            live,
            null,
            Samples.SINCE,
            List.of(),
            List.of()));
    return this;
  }

  private static Value value(JsonNode node) {
    if (node.isObject()) {
      Map<String, Value> fields = new HashMap<>();
      node.properties().forEach(field -> fields.put(field.getKey(), value(field.getValue())));
      return Struct.of(fields);
    }
    return node.isArray()
        ? new Value.Items(node.valueStream().map(MadeUpConfig::value).toList())
        : new Value.Text(node.asText());
  }
}
