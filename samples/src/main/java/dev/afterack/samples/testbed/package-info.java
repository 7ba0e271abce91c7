/** Real Envoys, a control plane, backends and clients on loopback. Start at {@link TestBed}. */
@NullMarked
package dev.afterack.samples.testbed;

import org.jspecify.annotations.NullMarked;
