package dev.afterack.collector.kube;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pods of one namespace, or of all.
 *
 * @param namespace null for all
 * @param current whether a watch is keeping it up to date; if not, it is the last that was known
 * @param error why it is not; null also while it is being read
 */
public record PodList(
    @Nullable String namespace, List<Pod> pods, boolean current, @Nullable String error) {}
