/** Settings, from flags and the config file. */
@NullMarked
package dev.afterack.server.config;

import org.jspecify.annotations.NullMarked;
