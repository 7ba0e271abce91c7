package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Whether a JWT provider still has keys while its fetches fail. With {@code async_fetch} it keeps
 * them for good, but a filter chain that is replaced starts without any, and the counters stay.
 */
public final class CachedKeys {
  public static final List<String> STATS = List.of("jwt_authn\\.(.*\\.)?(allowed|denied)$");

  private static final String NONE = "none";
  private static final String ASSUMED = "assumed ";

  private CachedKeys() {}

  /**
   * Ask at every assessment, for every provider.
   *
   * @param fault null while its fetches do not fail
   */
  public static boolean stillWork(
      Scene scene, ServiceCall provider, ServiceFaults.@Nullable Fault fault) {
    if (provider.place().nearest(source -> source.value().has("async_fetch")).isEmpty()) {
      return false;
    }
    String note = "jwks/" + provider.scopes() + "/" + provider.caller();
    Value owner =
        provider
            .place()
            .nearest(chain -> chain.field().contains("filter_chain"))
            .map(Place::value)
            .orElse(provider.config());
    String instance = Integer.toHexString(owner.hashCode());
    Counters counters = scene.counters();
    String known = scene.notes().get(note);
    if (fault == null) {
      boolean fetched = total(provider, "jwks_fetch_success", counters::rise) > 0;
      boolean failing = total(provider, "jwks_fetch_failed", counters::value) > 0;
      boolean unsure = (known == null || known.startsWith(ASSUMED)) && failing && !fetched;
      scene.notes().pass(note, unsure ? ASSUMED + instance : instance);
      return false;
    }
    if (known == null
        || (!fault.alone() && known.equals(instance) && !scene.notes().has(note + "/open"))) {
      known = ASSUMED + instance;
    }
    if (known.equals(ASSUMED + instance) || known.equals(NONE + instance)) {
      // Only what becomes of requests can tell.
      if (total(provider, "allowed", counters::rise) > 0) {
        known = instance;
      } else if (total(provider, "denied", counters::rise) > 0) {
        known = NONE + instance;
      }
    }
    scene.notes().keep(note, known);
    scene.notes().keep(note + "/open", "");
    return (known.equals(instance) || known.equals(ASSUMED + instance))
        && hasEverFetched(scene, provider, fault);
  }

  private static boolean hasEverFetched(
      Scene scene, ServiceCall provider, ServiceFaults.Fault fault) {
    Counters counters = scene.counters();
    boolean counted =
        provider.scopes().stream().allMatch(scope -> counters.shows(scope + "jwks_fetch_success"));
    if (counted && total(provider, "jwks_fetch_success", counters::value) == 0) {
      return false;
    }
    ResourceKey cluster = provider.cluster();
    return (counted && fault.alone())
        || (cluster != null
            && Upstreams.hosts(scene.admin(), cluster).stream()
                .anyMatch(host -> host.successes() > 0));
  }

  private static long total(ServiceCall provider, String leaf, ToLongFunction<String> read) {
    return provider.scopes().stream().map(scope -> scope + leaf).mapToLong(read).sum();
  }
}
