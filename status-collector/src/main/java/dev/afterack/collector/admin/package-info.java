/** Polls Envoy's admin API: the requests, the plan that keeps them cheap, and their schedule. */
@NullMarked
package dev.afterack.collector.admin;

import org.jspecify.annotations.NullMarked;
