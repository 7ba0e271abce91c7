package dev.afterack.collector.kube;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Which cluster to ask. With neither part, it is the one that {@code kubectl} would ask, or else
 * the one that this process runs in.
 */
public record ClusterAccess(@Nullable Path kubeconfig, @Nullable String context) {}
