package dev.afterack.collector.csds;

import com.google.protobuf.Any;
import com.google.protobuf.Timestamp;
import io.envoyproxy.envoy.admin.v3.ClientResourceStatus;
import io.envoyproxy.envoy.admin.v3.ClustersConfigDump.DynamicCluster;
import io.envoyproxy.envoy.admin.v3.ListenersConfigDump.DynamicListener;
import io.envoyproxy.envoy.admin.v3.ListenersConfigDump.DynamicListenerState;
import io.envoyproxy.envoy.admin.v3.UpdateFailureState;
import io.envoyproxy.envoy.service.status.v3.ClientConfig.GenericXdsConfig;
import io.envoyproxy.envoy.service.status.v3.ConfigStatus;
import io.envoyproxy.envoy.service.status.v3.PerXdsConfig;
import java.util.ArrayList;
import java.util.List;

/** Restates the older {@code xds_config}, one dump for each type, as generic entries. */
@SuppressWarnings("deprecation") // Servers still send it.
final class PerTypeEntries {
  private final PerXdsConfig config;
  private final List<GenericXdsConfig> entries = new ArrayList<>();
  private final GenericXdsConfig.Builder wholeType = GenericXdsConfig.newBuilder();

  private PerTypeEntries(PerXdsConfig config) {
    this.config = config;
    wholeType.setConfigStatusValue(config.getStatusValue());
    wholeType.setClientStatus(
        switch (config.getClientStatus()) {
          case CLIENT_ACKED -> ClientResourceStatus.ACKED;
          case CLIENT_NACKED -> ClientResourceStatus.NACKED;
          case CLIENT_REQUESTED -> ClientResourceStatus.REQUESTED;
          default -> ClientResourceStatus.UNKNOWN;
        });
  }

  static List<GenericXdsConfig> of(PerXdsConfig config) {
    PerTypeEntries restated = new PerTypeEntries(config);
    switch (config.getPerXdsConfigCase()) {
      case LISTENER_CONFIG -> restated.listeners();
      case CLUSTER_CONFIG -> restated.clusters();
      case ROUTE_CONFIG -> restated.routes();
      case SCOPED_ROUTE_CONFIG -> restated.scopes();
      case ENDPOINT_CONFIG -> restated.endpoints();
      case PERXDSCONFIG_NOT_SET -> {}
    }
    return restated.entries.isEmpty() ? List.of(restated.wholeType.build()) : restated.entries;
  }

  private void listeners() {
    wholeType.setTypeUrl("envoy.config.listener.v3.Listener");
    wholeType.setVersionInfo(config.getListenerConfig().getVersionInfo());
    for (DynamicListener listener : config.getListenerConfig().getDynamicListenersList()) {
      DynamicListenerState state =
          listener.hasWarmingState() ? listener.getWarmingState() : listener.getActiveState();
      boolean onlyDraining =
          listener.hasDrainingState() && !state.hasListener() && !listener.hasErrorState();
      if (!onlyDraining) {
        add(
            entry(state.getListener(), state.getVersionInfo(), state.getLastUpdated())
                .setName(listener.getName()),
            listener.getClientStatus(),
            listener.getErrorState());
      }
    }
  }

  private void clusters() {
    wholeType.setTypeUrl("envoy.config.cluster.v3.Cluster");
    wholeType.setVersionInfo(config.getClusterConfig().getVersionInfo());
    // Of two entries with one name and status the first counts, and a warming one is the newer.
    List<DynamicCluster> clusters =
        new ArrayList<>(config.getClusterConfig().getDynamicWarmingClustersList());
    clusters.addAll(config.getClusterConfig().getDynamicActiveClustersList());
    for (DynamicCluster cluster : clusters) {
      add(
          entry(cluster.getCluster(), cluster.getVersionInfo(), cluster.getLastUpdated()),
          cluster.getClientStatus(),
          cluster.getErrorState());
    }
  }

  private void routes() {
    wholeType.setTypeUrl("envoy.config.route.v3.RouteConfiguration");
    for (var table : config.getRouteConfig().getDynamicRouteConfigsList()) {
      add(
          entry(table.getRouteConfig(), table.getVersionInfo(), table.getLastUpdated()),
          table.getClientStatus(),
          table.getErrorState());
    }
  }

  private void scopes() {
    wholeType.setTypeUrl("envoy.config.route.v3.ScopedRouteConfiguration");
    for (var scopes : config.getScopedRouteConfig().getDynamicScopedRouteConfigsList()) {
      for (Any scope : scopes.getScopedRouteConfigsList()) {
        add(
            entry(scope, scopes.getVersionInfo(), scopes.getLastUpdated()),
            scopes.getClientStatus(),
            scopes.getErrorState());
      }
    }
  }

  private void endpoints() {
    wholeType.setTypeUrl("envoy.config.endpoint.v3.ClusterLoadAssignment");
    for (var set : config.getEndpointConfig().getDynamicEndpointConfigsList()) {
      add(
          entry(set.getEndpointConfig(), set.getVersionInfo(), set.getLastUpdated()),
          set.getClientStatus(),
          set.getErrorState());
    }
  }

  private GenericXdsConfig.Builder entry(Any resource, String version, Timestamp updated) {
    GenericXdsConfig.Builder entry = wholeType.clone().setXdsConfig(resource);
    if (!version.isEmpty()) {
      entry.setVersionInfo(version);
    }
    return entry.setLastUpdated(updated);
  }

  private void add(
      GenericXdsConfig.Builder entry, ClientResourceStatus own, UpdateFailureState error) {
    if (own != ClientResourceStatus.UNKNOWN && own != ClientResourceStatus.UNRECOGNIZED) {
      entry.setClientStatus(own);
      if (entry.getConfigStatus() == ConfigStatus.SYNCED && own != ClientResourceStatus.ACKED) {
        // That the type is in sync says nothing of a resource that the client lacks.
        entry.clearConfigStatus();
      }
    }
    if (!error.equals(UpdateFailureState.getDefaultInstance())) {
      entry.setErrorState(error);
    }
    entries.add(entry.build());
  }
}
