/** Connects the alert engine to the fleet, the store and the config. */
@NullMarked
package dev.afterack.server.alerts;

import org.jspecify.annotations.NullMarked;
