/** The fleet and this service, as Prometheus metrics. */
@NullMarked
package dev.afterack.server.metrics;

import org.jspecify.annotations.NullMarked;
