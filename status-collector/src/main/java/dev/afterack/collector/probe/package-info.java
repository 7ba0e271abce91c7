/** Connects to the listeners of a polled proxy, where {@code --probe} allows it. */
@NullMarked
package dev.afterack.collector.probe;

import org.jspecify.annotations.NullMarked;
