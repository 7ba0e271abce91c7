/** Transitions in, notifications out. */
@NullMarked
package dev.afterack.alerts;

import org.jspecify.annotations.NullMarked;
