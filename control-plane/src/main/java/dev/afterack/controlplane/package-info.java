/** Gives a java-control-plane server a CSDS service. Start at {@link ClientStatus}. */
@NullMarked
package dev.afterack.controlplane;

import org.jspecify.annotations.NullMarked;
