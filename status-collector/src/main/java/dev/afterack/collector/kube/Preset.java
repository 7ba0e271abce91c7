package dev.afterack.collector.kube;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How one product runs its Envoys.
 *
 * @param selector a Kubernetes label selector for its pods; empty if the user must give one
 * @param container the name of Envoy's container, if that is fixed; pods without it are left out
 * @param port where the admin API answers in the pod
 * @param socket where the admin API is by default, if that is a Unix socket; {@code port} then
 *     needs a listener that leads to it
 * @param podOfNode the {@code NAMESPACE/NAME} that a node id names, if it names a pod
 * @param sidecar whether its Envoys may be a mesh's sidecars
 * @param intent the kind of source that knows what they should have, if there is one
 */
public record Preset(
    String name,
    String selector,
    @Nullable String container,
    int port,
    @Nullable String socket,
    Via via,
    Function<String, Optional<String>> podOfNode,
    boolean sidecar,
    @Nullable String intent) {}
