/** Condenses history and contents to what one page can show. */
@NullMarked
package dev.afterack.server.timeline;

import org.jspecify.annotations.NullMarked;
