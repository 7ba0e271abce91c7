/** The redacted contents of a resource, as an immutable tree that proxies share. */
@NullMarked
package dev.afterack.model.content;

import org.jspecify.annotations.NullMarked;
