package dev.afterack.collector.kube;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which pods hold an Envoy.
 *
 * @param namespaces empty for the namespace of the credentials
 * @param selector a Kubernetes label selector; empty for all pods
 * @param container if not null, pods without a container of this name are left out
 * @param port the admin port of a pod that names none
 */
public record PodQuery(
    List<String> namespaces,
    boolean allNamespaces,
    String selector,
    @Nullable String container,
    int port) {}
