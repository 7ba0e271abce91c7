/** The command line. */
@NullMarked
package dev.afterack.server.cli;

import org.jspecify.annotations.NullMarked;
