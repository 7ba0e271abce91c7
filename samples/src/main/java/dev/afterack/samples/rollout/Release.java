package dev.afterack.samples.rollout;

import io.envoyproxy.envoy.config.cluster.v3.Cluster;
import io.envoyproxy.envoy.config.listener.v3.Listener;
import java.util.List;
import java.util.function.Function;

/**
 * One version of the fleet's config.
 *
 * @param listenerOf the listener of each proxy, by its node id
 */
public record Release(
    String version, List<Cluster> clusters, Function<String, Listener> listenerOf) {}
