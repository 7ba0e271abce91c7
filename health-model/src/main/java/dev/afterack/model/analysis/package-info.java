/** Joins of evidence that several rules share, each worked out once for an assessment. */
@NullMarked
package dev.afterack.model.analysis;

import org.jspecify.annotations.NullMarked;
