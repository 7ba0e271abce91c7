package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.analysis.SecretLoad.Result;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Scene;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Tells the bad secrets from the good ones that they keep out: a TLS context loads all of its
 * secrets or none.
 */
public final class SecretBlame {
  private static final Function<Scene, SecretBlame> ANALYSIS = SecretBlame::new;
  private static final String CONVICTED_NOTE = "secret/convicted/";

  /** How likely a secret that is not loaded is to be the cause, likeliest first. */
  private enum Rank {
    UNREADABLE,
    /** It was already out when its partners were still loaded. */
    CONVICTED,
    /** It may have the wrong key. */
    LEAF,
    AUTHORITY
  }

  private final Scene scene;
  private final SecretLoads loads;
  private final SortedMap<ResourceKey, Rank> ranks = new TreeMap<>();
  private final SortedMap<ResourceKey, List<ResourceKey>> victims = new TreeMap<>();
  private final Set<ResourceKey> suspects = new TreeSet<>();

  public static SecretBlame of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private SecretBlame(Scene scene) {
    this.scene = scene;
    this.loads = SecretLoads.of(scene);
    for (SecretLoad load : loads.all()) {
      if (load.isFault()) {
        ranks.put(load.key(), rank(load));
      } else if (load.result() == Result.SUSPECT) {
        suspects.add(load.key());
      } else if (SecretUpdates.refusedUnseen(scene, load.key())) {
        ranks.put(load.key(), Rank.CONVICTED);
      }
    }
    acquitThoseServed();
    Set<ResourceKey> unexplained = new TreeSet<>(ranks.keySet());
    for (ResourceKey key :
        ranks.keySet().stream().sorted(Comparator.comparing(this::rankOf)).toList()) {
      if (unexplained.remove(key)) {
        List<ResourceKey> blocked = blockedBy(key, unexplained);
        if (blocked.stream().anyMatch(other -> rankOf(other) == rankOf(key))) {
          suspects.add(key);
          suspects.addAll(blocked);
        } else {
          victims.put(key, blocked);
          scene.notes().keep(CONVICTED_NOTE + key.name(), digest(key));
        }
        blocked.forEach(unexplained::remove);
      }
    }
  }

  /**
   * A handshake clears a suspect, and so convicts the only other one that shows its certificate.
   */
  private void acquitThoseServed() {
    List<ResourceKey> served = suspects.stream().filter(Handshakes.of(scene)::prove).toList();
    served.forEach(suspects::remove);
    for (ResourceKey cleared : served) {
      List<ResourceKey> rivals =
          suspects.stream().filter(key -> delivered(key).equals(delivered(cleared))).toList();
      if (rivals.size() == 1) {
        suspects.remove(rivals.get(0));
        ranks.put(rivals.get(0), Rank.LEAF);
      }
    }
  }

  private String delivered(ResourceKey key) {
    return Objects.requireNonNull(loads.get(key)).delivered().wholeId();
  }

  /** Each bad secret, with the good ones that it keeps out. */
  public SortedMap<ResourceKey, List<ResourceKey>> culprits() {
    return Collections.unmodifiableSortedMap(victims);
  }

  /** Some of these are bad, and nothing shows which. */
  public List<ResourceKey> suspects() {
    return List.copyOf(suspects);
  }

  /** Adds to a claim about a culprit the secrets that it keeps out. */
  public Claim withVictims(Claim claim) {
    ResourceKey culprit = claim.problem().resource();
    for (ResourceKey victim : victims.getOrDefault(culprit, List.of())) {
      claim
          .impact(List.of(victim))
          .mark(
              victim,
              ResourceState.FAILED,
              "Not loaded, because " + culprit.described() + " in the same TLS context is bad.");
    }
    return claim;
  }

  private List<ResourceKey> blockedBy(ResourceKey key, Set<ResourceKey> unexplained) {
    return Objects.requireNonNull(loads.get(key)).partners().stream()
        .filter(unexplained::contains)
        .filter(partner -> rankOf(partner).compareTo(Rank.CONVICTED) > 0)
        .toList();
  }

  private Rank rankOf(ResourceKey key) {
    return Objects.requireNonNull(ranks.get(key));
  }

  private Rank rank(SecretLoad load) {
    if (load.result() == Result.CORRUPT) {
      return Rank.UNREADABLE;
    }
    if (digest(load.key()).equals(scene.notes().get(CONVICTED_NOTE + load.key().name()))) {
      return Rank.CONVICTED;
    }
    return load.isAuthority() ? Rank.AUTHORITY : Rank.LEAF;
  }

  private String digest(ResourceKey key) {
    return Objects.requireNonNull(scene.graph().content(key)).digest();
  }
}
