/** Keeps every proxy polled and assessed, and knows which sources speak of the same one. */
@NullMarked
package dev.afterack.server.fleet;

import org.jspecify.annotations.NullMarked;
