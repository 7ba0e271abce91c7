/**
 * Alertmanager, Slack, PagerDuty and a generic webhook. {@link
 * dev.afterack.alerts.receivers.Receivers} makes each from its settings.
 */
@NullMarked
package dev.afterack.alerts.receivers;

import org.jspecify.annotations.NullMarked;
