/** The way in for every resource: parsed, redacted, normalised and shared. */
@NullMarked
package dev.afterack.collector.content;

import org.jspecify.annotations.NullMarked;
