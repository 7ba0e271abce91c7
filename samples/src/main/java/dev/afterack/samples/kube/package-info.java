/** A real Kubernetes API server on loopback, for tests and benchmarks. */
@NullMarked
package dev.afterack.samples.kube;

import org.jspecify.annotations.NullMarked;
