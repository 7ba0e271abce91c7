/** Runs the rules, and turns their claims into findings, states, a verdict and transitions. */
@NullMarked
package dev.afterack.model.engine;

import org.jspecify.annotations.NullMarked;
