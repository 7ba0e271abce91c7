/** What a rule is given to read, and how it reports. */
@NullMarked
package dev.afterack.model.check;

import org.jspecify.annotations.NullMarked;
