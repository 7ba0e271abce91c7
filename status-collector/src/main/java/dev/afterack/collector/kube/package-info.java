/** Finds Envoys in Kubernetes, and reaches them through its API server. */
@NullMarked
package dev.afterack.collector.kube;

import org.jspecify.annotations.NullMarked;
