package dev.afterack.alerts;

import dev.afterack.model.Proxy;
import java.util.Collection;
import java.util.Map;

/**
 * What alerts are evaluated from.
 *
 * @param joining whether a source may have proxies that are not shown yet: its first read has not
 *     ended, or is still being matched with the targets
 * @param controlPlanesDown why the latest read failed, by the address of each such CSDS source
 * @param sourcesFailing the same for the others that are no admin API, by kind and address
 */
public record FleetState(
    Collection<Proxy> proxies,
    boolean joining,
    Map<String, String> controlPlanesDown,
    Map<String, String> sourcesFailing) {}
