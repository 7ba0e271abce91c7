package dev.afterack.collector.csds;

import io.envoyproxy.envoy.service.status.v3.ClientStatusRequest;

/** Spells a source's settings as a request. */
final class CsdsRequests {
  private CsdsRequests() {}

  static ClientStatusRequest of(CsdsSource source) {
    ClientStatusRequest.Builder request = ClientStatusRequest.newBuilder();
    source.nodes().forEach(nodes -> request.addNodeMatchers(matcher(nodes)));
    if (!source.clientId().isEmpty()) {
      request.getNodeBuilder().setId(source.clientId());
    }
    return request.build();
  }

  private static io.envoyproxy.envoy.type.matcher.v3.NodeMatcher matcher(CsdsSource.Nodes nodes) {
    var matcher = io.envoyproxy.envoy.type.matcher.v3.NodeMatcher.newBuilder();
    if (!nodes.id().isEmpty()) {
      matcher.getNodeIdBuilder().setExact(nodes.id());
    } else if (!nodes.idPrefix().isEmpty()) {
      matcher.getNodeIdBuilder().setPrefix(nodes.idPrefix());
    } else if (!nodes.idRegex().isEmpty()) {
      matcher.getNodeIdBuilder().getSafeRegexBuilder().setRegex(nodes.idRegex());
    }
    nodes
        .metadata()
        .forEach(
            (key, value) -> {
              var field = matcher.addNodeMetadatasBuilder();
              field.addPathBuilder().setKey(key);
              field.getValueBuilder().getStringMatchBuilder().setExact(value);
            });
    return matcher.build();
  }
}
