/** One class for each finding code. {@link dev.afterack.model.rules.Rules} lists them. */
@NullMarked
package dev.afterack.model.rules;

import org.jspecify.annotations.NullMarked;
