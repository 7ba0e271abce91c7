/** Yes-or-no questions about the fleet, answered from assessments. */
@NullMarked
package dev.afterack.model.gates;

import org.jspecify.annotations.NullMarked;
