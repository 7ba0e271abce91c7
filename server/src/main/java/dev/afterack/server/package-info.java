/** The executable, and the service in a form that can be embedded. */
@NullMarked
package dev.afterack.server;

import org.jspecify.annotations.NullMarked;
