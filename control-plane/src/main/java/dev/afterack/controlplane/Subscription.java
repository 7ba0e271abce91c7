package dev.afterack.controlplane;

import io.envoyproxy.controlplane.cache.Resources;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;

/** The resources of one type that a stream asks for. */
record Subscription(String typeUrl, boolean wildcard, Set<String> names) {
  static final String WILDCARD = "*";

  // Envoy asks for these with no names when it wants none of them.
  private static final Set<String> ALWAYS_NAMED =
      Set.of(
          Resources.V3.ENDPOINT_TYPE_URL,
          Resources.V3.ROUTE_TYPE_URL,
          Resources.V3.SECRET_TYPE_URL,
          "type.googleapis.com/envoy.config.core.v3.TypedExtensionConfig",
          "type.googleapis.com/envoy.service.runtime.v3.Runtime");

  /** From a stream's first request, the only one where no names can mean all. */
  static Subscription first(String typeUrl, Collection<String> names) {
    return of(typeUrl, names.isEmpty() && !ALWAYS_NAMED.contains(typeUrl), names);
  }

  /** After a later state-of-the-world request. */
  Subscription replace(Collection<String> requested) {
    return of(typeUrl, wildcard && names.isEmpty() && requested.isEmpty(), requested);
  }

  /** After a later delta request. */
  Subscription change(Collection<String> subscribe, Collection<String> unsubscribe) {
    if (subscribe.isEmpty() && unsubscribe.isEmpty()) {
      return this;
    }
    Set<String> changed = new LinkedHashSet<>(names);
    unsubscribe.forEach(changed::remove);
    changed.addAll(subscribe);
    return of(typeUrl, wildcard && !unsubscribe.contains(WILDCARD), changed);
  }

  boolean covers(String name) {
    return wildcard || names.contains(name);
  }

  /** Whether a state-of-the-world response removes what it leaves out. */
  boolean omissionRemoves() {
    return wildcard
        || typeUrl.equals(Resources.V3.LISTENER_TYPE_URL)
        || typeUrl.equals(Resources.V3.CLUSTER_TYPE_URL);
  }

  private static Subscription of(String typeUrl, boolean wildcard, Collection<String> requested) {
    Set<String> names = new LinkedHashSet<>(requested);
    boolean explicitWildcard = names.remove(WILDCARD);
    return new Subscription(
        typeUrl, wildcard || explicitWildcard, Collections.unmodifiableSet(names));
  }
}
