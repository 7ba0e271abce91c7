package dev.afterack.samples.testbed;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** An Envoy's bootstrap config. Changes apply from its next start. */
public final class Bootstrap {
  /** The static cluster through which Envoy reaches the control plane. */
  public static final String XDS_CLUSTER = "xds";

  private final ObjectNode json;

  Bootstrap(String nodeId, Address admin, Address controlPlane, Protocol protocol) {
    json =
        Yaml.parseObject(
            """
            node: {id: %s, cluster: shop}
            admin: {address: %s}
            dynamic_resources:
              ads_config: {api_type: %s, transport_api_version: V3}
              cds_config: {ads: {}, resource_api_version: V3}
              lds_config: {ads: {}, resource_api_version: V3}
            """
                .formatted(Yaml.quote(nodeId), admin.yaml(), protocol.apiType));
    reachControlPlaneThrough(Resources.grpcCluster(XDS_CLUSTER, controlPlane));
  }

  /** Merges {@code yaml} in: mappings merge, null removes, and lists replace. */
  public Bootstrap amend(String yaml) {
    Yaml.merge(json, Yaml.parseObject(yaml));
    return this;
  }

  /** Replaces the ADS cluster, say to rename it or to go through a relay. */
  public Bootstrap reachControlPlaneThrough(Resource cluster) {
    var clusters = json.withObject("/static_resources").withArrayProperty("clusters");
    clusters.remove(0);
    clusters.insert(0, cluster.json());
    return amend(
        "dynamic_resources: {ads_config: {grpc_services: [{envoy_grpc: {cluster_name: %s}}]}}"
            .formatted(Yaml.quote(cluster.name())));
  }

  public Bootstrap withoutControlPlane() {
    json.withObject("/static_resources").withArrayProperty("clusters").remove(0);
    return amend("dynamic_resources: null");
  }

  /** Adds listeners, clusters or secrets to {@code static_resources}. */
  public Bootstrap addStatic(Resource... resources) {
    for (Resource resource : resources) {
      String list = resource.type().word() + "s";
      json.withObject("/static_resources").withArrayProperty(list).add(resource.json());
    }
    return this;
  }

  /** Sets the {@code stats_matcher}, such as {@code reject_all: true}. */
  public Bootstrap statsMatcher(String yaml) {
    json.withObject("/stats_config").set("stats_matcher", Yaml.parseObject(yaml));
    return this;
  }

  /**
   * Keeps only the stats that Istio keeps by default, under this bed's name for the xDS cluster.
   */
  public Bootstrap meshStats() {
    return statsMatcher(
        """
        inclusion_list: {patterns: [{prefix: cluster_manager}, {prefix: listener_manager},
          {prefix: server}, {prefix: cluster.xds}, {prefix: wasm}]}""");
  }

  /** Sets the admin's {@code allow_paths} to this YAML list of string matchers. */
  public Bootstrap allowPaths(String yaml) {
    json.withObject("/admin").set("allow_paths", Yaml.parse(yaml));
    return this;
  }

  String nodeId() {
    return json.at("/node/id").asText();
  }

  String toJson() {
    return json.toPrettyString();
  }
}
