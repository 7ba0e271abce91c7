/** Tells a control plane what became of the config it sent. Start at {@link AfterackClient}. */
@NullMarked
package dev.afterack.controlplane.client;

import org.jspecify.annotations.NullMarked;
