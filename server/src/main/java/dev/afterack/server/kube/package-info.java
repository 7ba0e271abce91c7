/** Pods as a source of proxies, and their readiness gates. */
@NullMarked
package dev.afterack.server.kube;

import org.jspecify.annotations.NullMarked;
