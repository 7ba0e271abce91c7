/** The faults and their healthy look-alikes: one class for each family, one method for each. */
@NullMarked
package dev.afterack.samples.catalogue;

import org.jspecify.annotations.NullMarked;
