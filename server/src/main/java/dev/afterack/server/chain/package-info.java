/** Picks the part of one proxy's references that is worth drawing, and marks what is broken. */
@NullMarked
package dev.afterack.server.chain;

import org.jspecify.annotations.NullMarked;
