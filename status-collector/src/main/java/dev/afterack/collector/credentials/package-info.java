/** Tokens, keys and certificates, in files that rotate. */
@NullMarked
package dev.afterack.collector.credentials;

import org.jspecify.annotations.NullMarked;
