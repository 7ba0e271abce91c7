/**
 * The fleet's state in, notifications out.
 *
 * <p>{@link dev.afterack.alerts.AlertEngine} is the way in. The lifecycle behind it is pure logic:
 * a census of the fleet is sorted into one lane for each receiver, each alert in a lane has a
 * track, and a pager groups the tracks into messages, which a courier takes from the outbox.
 */
@NullMarked
package dev.afterack.alerts;

import org.jspecify.annotations.NullMarked;
