/** A control plane that acts on what Afterack tells it. Start at {@link CanaryRollout}. */
@NullMarked
package dev.afterack.samples.rollout;

import org.jspecify.annotations.NullMarked;
