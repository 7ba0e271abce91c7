package dev.afterack.model.check;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Problem;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Collects what the rules conclude. A rule sees what the rules before it have claimed. */
public final class Report {
  private final Map<Problem, Claim> claims = new LinkedHashMap<>();
  private final Set<ResourceKey> blamed = new HashSet<>();
  private final List<Mark> marks = new ArrayList<>();
  private final Map<ResourceKey, String> proofs = new HashMap<>();
  private final Map<ResourceKey, Boolean> serving = new HashMap<>();
  private final SortedMap<ResourceKey, String> awaited = new TreeMap<>();
  private final Map<String, BlindSpot> blindSpots = new LinkedHashMap<>();

  /**
   * Takes a finished claim. Of two claims with one code and subject, the more severe stays, or else
   * the first.
   */
  public void raise(Claim claim) {
    claim.marks().stream()
        .filter(mark -> mark.state().isFault())
        .forEach(mark -> blamed.add(mark.key()));
    claims.merge(
        claim.problem(),
        claim,
        (first, next) -> next.severity().compareTo(first.severity()) < 0 ? next : first);
  }

  public boolean hasClaim(FindingCode code, ResourceKey subject) {
    return claims.containsKey(new Problem(code, subject));
  }

  /** Whether an earlier rule has claimed a fault that explains this resource's state. */
  public boolean isBlamed(ResourceKey key) {
    return blamed.contains(key);
  }

  /** Everything that {@link #isBlamed} so far, for a rule that asks about many resources. */
  public Set<ResourceKey> blamed() {
    return claims.values().stream()
        .flatMap(claim -> claim.marks().stream())
        .filter(mark -> mark.state().isFault())
        .map(Mark::key)
        .collect(Collectors.toSet());
  }

  /** Gives a resource a state that needs no finding. */
  public void mark(ResourceKey key, ResourceState state, String reason) {
    marks.add(new Mark(key, state, reason));
  }

  /** Marks a resource pending, and holds the traffic gate back for it. */
  public void await(ResourceKey key, String reason) {
    mark(key, ResourceState.PENDING, reason);
    awaited.putIfAbsent(key, reason);
  }

  /**
   * Says why a resource is effective, by a proof that joins two answers. If Envoy changed during
   * the poll, a second read must repeat it.
   */
  public void prove(ResourceKey key, String reason) {
    proofs.putIfAbsent(key, reason);
  }

  /** Overrides what the dump suggests about whether some version of a resource is in use. */
  public void serving(ResourceKey key, boolean isServing) {
    serving.put(key, isServing);
  }

  public void cannotSee(BlindSpot blindSpot) {
    blindSpots.putIfAbsent(blindSpot.evidence(), blindSpot);
  }

  public Collection<Claim> claims() {
    return Collections.unmodifiableCollection(claims.values());
  }

  public List<Mark> marks() {
    return Collections.unmodifiableList(marks);
  }

  public Map<ResourceKey, String> proofs() {
    return Collections.unmodifiableMap(proofs);
  }

  public Map<ResourceKey, Boolean> servingOverrides() {
    return Collections.unmodifiableMap(serving);
  }

  public SortedMap<ResourceKey, String> awaited() {
    return Collections.unmodifiableSortedMap(awaited);
  }

  public List<BlindSpot> blindSpots() {
    return List.copyOf(blindSpots.values());
  }
}
