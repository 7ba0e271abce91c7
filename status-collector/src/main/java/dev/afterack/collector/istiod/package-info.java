/** Reads what Istio's control plane intends, through the debug pages of each istiod replica. */
@NullMarked
package dev.afterack.collector.istiod;

import org.jspecify.annotations.NullMarked;
