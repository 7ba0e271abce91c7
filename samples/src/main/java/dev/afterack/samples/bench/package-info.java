/** The command {@code afterack bench}. */
@NullMarked
package dev.afterack.samples.bench;

import org.jspecify.annotations.NullMarked;
