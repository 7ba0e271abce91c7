/** What was read from a proxy and its control plane: redacted, and free of wire formats. */
@NullMarked
package dev.afterack.model.evidence;

import org.jspecify.annotations.NullMarked;
