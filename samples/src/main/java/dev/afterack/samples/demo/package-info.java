/** The command {@code afterack demo}. */
@NullMarked
package dev.afterack.samples.demo;

import org.jspecify.annotations.NullMarked;
