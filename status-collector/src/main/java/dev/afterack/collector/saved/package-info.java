/** Turns saved admin pages, CSDS answers and snapshots into redacted evidence. */
@NullMarked
package dev.afterack.collector.saved;

import org.jspecify.annotations.NullMarked;
