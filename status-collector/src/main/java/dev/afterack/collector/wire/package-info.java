/** Streaming parsers for the answers of Envoy's admin API, live or saved. */
@NullMarked
package dev.afterack.collector.wire;

import org.jspecify.annotations.NullMarked;
