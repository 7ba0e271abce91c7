/**
 * The fleet's state in, notifications out.
 *
 * <p>The server makes one {@code new AlertEngine(AlertStore, Supplier<FleetState>)}. It calls
 * {@code configure(AlertSettings, List<Receiver>)} at first and on each reload, {@code start()} and
 * {@code stop()}, and {@code silencesChanged()} after it has written a silence. Any thread may read
 * {@code List<CurrentAlert> alerts()} and {@code List<ReceiverStatus> receivers()}.
 */
@NullMarked
package dev.afterack.alerts;

import org.jspecify.annotations.NullMarked;
