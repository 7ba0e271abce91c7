package dev.afterack.server.fleet;

import dev.afterack.server.history.StoredProxy;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Moves members between this replica and the others, on the fleet's thread. */
final class Handovers implements Ownership {
  private final Tracker tracker;
  private final Roster roster;
  private final Journal journal;
  private final Executor thread;

  Handovers(Tracker tracker, Roster roster, Journal journal, Executor thread) {
    this.tracker = tracker;
    this.roster = roster;
    this.journal = journal;
    this.thread = thread;
  }

  @Override
  public CompletableFuture<Void> adopt(Set<String> keys, Map<String, StoredProxy> stored) {
    return change(
        keys,
        member -> {
          journal.retired(member.id);
          StoredProxy earlier = stored.get(member.key);
          member.adopt(earlier);
          if (earlier != null) {
            journal.resumed(earlier);
          }
        });
  }

  @Override
  public CompletableFuture<Void> disown(Set<String> keys) {
    return change(
        keys,
        member -> {
          member.disown();
          journal.retired(member.id);
        });
  }

  @Override
  public void identify(String key, String nodeId) {
    thread.execute(
        () -> {
          Member member = roster.get(key);
          if (member != null && !member.own && !nodeId.equals(member.identity.nodeId())) {
            member.identify(new Identity(nodeId, ""));
            tracker.reconsider(member);
          }
        });
  }

  @Override
  public void pollSoon(Set<String> proxyIds) {
    thread.execute(() -> tracker.pollSoon(proxyIds));
  }

  private CompletableFuture<Void> change(Set<String> keys, Consumer<Member> change) {
    return CompletableFuture.runAsync(
        () ->
            tracker.reassess(
                keys.stream().flatMap(key -> Stream.ofNullable(roster.get(key))).toList(), change),
        thread);
  }
}
