/** What outlives the process: every transition, and each proxy's keepsake. */
@NullMarked
package dev.afterack.server.history;

import org.jspecify.annotations.NullMarked;
