/** Reads what a control plane intends, through the Client Status Discovery Service. */
@NullMarked
package dev.afterack.collector.csds;

import org.jspecify.annotations.NullMarked;
