package dev.afterack.model.graph;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.content.Place;

/**
 * One place where a resource's contents name another resource.
 *
 * @param place the message that holds the name
 */
public record Reference(ResourceKey target, Use use, Need need, Place place) {

  /** What the target is to the referrer. */
  public enum Use {
    /** A route table, secret, extension config or endpoint set. */
    PART,
    /** Requests or connections are sent there. */
    TRAFFIC,
    /** One of an aggregate cluster's members. */
    MEMBER,
    /** Copies of requests are sent there. */
    MIRROR,
    /** A filter, logger, tracer or sink calls it. */
    SERVICE,
    /** Config or code is fetched from it. */
    SOURCE
  }

  /** What it means if the target is absent. */
  public enum Need {
    REQUIRED,
    /** A default stands in. */
    DEFAULTED,
    /** Envoy fetches or picks the target when a request needs it. */
    ON_DEMAND,
    /** Nothing goes there now: its weight is zero, or it lies in a default that may be unused. */
    IDLE
  }
}
