/** Processes that share one PostgreSQL: who polls which proxy, and how each sees them all. */
@NullMarked
package dev.afterack.server.replicas;

import org.jspecify.annotations.NullMarked;
