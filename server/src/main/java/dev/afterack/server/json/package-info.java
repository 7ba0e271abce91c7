/** The JSON that the API and the command line share. */
@NullMarked
package dev.afterack.server.json;

import org.jspecify.annotations.NullMarked;
