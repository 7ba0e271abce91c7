package dev.afterack.collector.kube;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How one product runs its Envoys.
 *
 * @param selector a Kubernetes label selector for its pods; empty if that is not how they are told
 * @param container the name of Envoy's container, if that is fixed; pods without it are left out
 * @param namespace where its Envoys run by default, if that is not beside the user's workloads
 * @param port where the admin API answers in the pod
 * @param whenRefused what to change in the product if nothing listens there; may be empty
 * @param podOfNode the {@code NAMESPACE/NAME} that a node id names, if it names a pod
 * @param istiod whether istiod knows what they should have
 */
public record Preset(
    String name,
    String selector,
    @Nullable String container,
    @Nullable String namespace,
    int port,
    Via via,
    String whenRefused,
    Function<String, Optional<String>> podOfNode,
    boolean istiod) {}
