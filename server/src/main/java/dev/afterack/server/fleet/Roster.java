package dev.afterack.server.fleet;

import dev.afterack.model.Policy;
import dev.afterack.model.evidence.Intent;
import dev.afterack.server.history.StoredProxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who is in the fleet, and under which id. */
final class Roster {
  /** How long a node from CSDS waits to turn out to be a target that has not answered yet. */
  private static final Duration CLAIM_WAIT = Duration.ofSeconds(5);

  /** What one {@link #settle} changed. */
  record Changes(List<Member> touched, List<Member> claimed, List<Member> left) {}

  private final Duration linger;
  private final Journal journal;
  private final boolean alone;
  private final Map<String, StoredProxy> stored;
  private final Map<String, Member> members = new LinkedHashMap<>();
  private final Map<String, Instant> heldBackSince = new HashMap<>();

  /** The nodes of pods that have left, for as long as a control plane lists them. */
  private final Set<String> ending = new HashSet<>();

  /** Unless it is {@code alone}, a member is another replica's until it is adopted. */
  Roster(Policy policy, Journal journal, boolean alone) {
    this.alone = alone;
    this.linger = policy.grace().plus(policy.freshness());
    this.journal = journal;
    this.stored = new HashMap<>(journal.load());
  }

  Collection<Member> members() {
    return members.values();
  }

  @Nullable Member get(String key) {
    return members.get(key);
  }

  void add(Member member) {
    member.own = alone;
    StoredProxy earlier = stored.remove(member.key);
    if (earlier != null) {
      member.restore(earlier);
      journal.resumed(earlier);
    }
    members.put(member.key, member);
  }

  void remove(Member member) {
    member.gone = true;
    members.remove(member.key);
  }

  void expectEnd(String key) {
    Member member = members.get(key);
    if (member != null && member.identity.nodeId() != null) {
      ending.add(member.identity.nodeId());
    }
  }

  /** Brings back the proxies that an earlier run knew from CSDS alone. */
  void restoreNodes() {
    for (String key : List.copyOf(stored.keySet())) {
      String nodeId = Member.nodeOfKey(key);
      if (nodeId != null) {
        add(Member.ofNode(nodeId));
      }
    }
  }

  boolean holdsBack() {
    return !heldBackSince.isEmpty();
  }

  /** Adds and removes the proxies that only CSDS knows, and gives every member its id. */
  Changes settle(CsdsJoin csds, Instant now) {
    Changes changes = new Changes(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    Map<String, Integer> targetsByNode = new HashMap<>();
    boolean strangerAwaited = false;
    for (Member member : members.values()) {
      String nodeId = member.identity.nodeId();
      if (member.admin != null && nodeId != null) {
        targetsByNode.merge(nodeId, 1, Integer::sum);
      } else if (member.admin != null) {
        strangerAwaited |= member.admin.isAwaited();
      }
    }
    dismissNodes(csds, targetsByNode.keySet(), now, changes);
    admitNodes(csds, targetsByNode.keySet(), strangerAwaited, now, changes);
    for (Member member : members.values()) {
      String id = idOf(member, targetsByNode);
      if (!id.equals(member.id)) {
        journal.retired(member.id);
        member.id = id;
        member.renamed = true;
        changes.touched().add(member);
      }
    }
    return changes;
  }

  private void dismissNodes(CsdsJoin csds, Set<String> claimed, Instant now, Changes changes) {
    for (Member member : List.copyOf(members.values())) {
      if (member.admin != null) {
        continue;
      }
      Intent intent = csds.about(member.identity.nodeId()).latest();
      if (intent != null && intent.connected()) {
        member.unlistedSince = null;
      } else if (intent != null && member.unlistedSince == null) {
        member.unlistedSince = now;
      }
      if (claimed.contains(member.identity.nodeId())) {
        remove(member);
        changes.claimed().add(member);
      } else if (csds.feeds().isEmpty()
          || (member.unlistedSince != null && now.isAfter(member.unlistedSince.plus(linger)))) {
        remove(member);
        changes.left().add(member);
      }
    }
  }

  private void admitNodes(
      CsdsJoin csds, Set<String> claimed, boolean strangerAwaited, Instant now, Changes changes) {
    Set<String> newcomers = csds.listed();
    ending.retainAll(newcomers);
    newcomers.removeAll(ending);
    newcomers.removeIf(
        node -> node.isEmpty() || claimed.contains(node) || get(Member.keyOfNode(node)) != null);
    heldBackSince.keySet().retainAll(newcomers);
    for (String nodeId : newcomers) {
      Instant since = heldBackSince.computeIfAbsent(nodeId, unused -> now);
      if (!strangerAwaited || now.isAfter(since.plus(CLAIM_WAIT))) {
        heldBackSince.remove(nodeId);
        Member member = Member.ofNode(nodeId);
        add(member);
        changes.touched().add(member);
      }
    }
  }

  private String idOf(Member member, Map<String, Integer> targetsByNode) {
    String nodeId = member.identity.nodeId();
    if (nodeId == null || nodeId.isEmpty()) {
      return member.key;
    }
    // A node id may also be spelled like the address that another target goes by.
    boolean taken = !nodeId.equals(member.key) && members.containsKey(nodeId);
    if (member.admin == null) {
      return taken ? nodeId + "@csds" : nodeId;
    }
    return taken || targetsByNode.getOrDefault(nodeId, 0) > 1 ? nodeId + "@" + member.key : nodeId;
  }
}
