/** What a proxy holds, certificate by certificate and plugin by plugin. */
@NullMarked
package dev.afterack.model.inventory;

import org.jspecify.annotations.NullMarked;
