package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Notes;
import dev.afterack.model.check.Scene;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The listeners that Envoy accepted and then lost to a socket failure. That leaves no trace but two
 * counters, so what is seen to happen is latched.
 */
public final class Drops {
  public static final String FAILURES = "listener_manager.listener_create_failure";
  public static final String REMOVALS = "listener_manager.listener_removed";
  public static final List<String> STATS =
      List.of("^listener_manager\\.listener_(create_failure|removed|added)$");

  private static final String ADDITIONS = "listener_manager.listener_added";
  private static final String ACCEPTED = Subscriptions.LDS + "update_success";
  private static final String REFUSED = Subscriptions.LDS + "update_rejected";

  private static final String NAMED = "dropped/listener/";
  private static final String UNNAMED = "dropped/unnamed";
  private static final String SUSPECT = "dropped/suspect/";
  private static final String DEFERRED = "dropped/deferred";
  private static final String DEFERRED_NAME = "dropped/was-there/";

  private final Scene scene;
  private final Counters counters;
  private final Notes notes;
  private final Set<ResourceKey> named = new TreeSet<>();
  private final Set<ResourceKey> suspects = new TreeSet<>();
  private boolean unnamed;

  /** Make it once for each assessment, since it renews the latches. */
  public Drops(Scene scene) {
    this.scene = scene;
    this.counters = scene.counters();
    this.notes = scene.notes();
    recall();
    observe();
    named.forEach(key -> notes.keep(NAMED + key.name(), ""));
    if (unnamed) {
      notes.keep(UNNAMED, "");
      suspects.forEach(key -> notes.keep(SUSPECT + key.name(), ""));
    }
  }

  /** Those that were seen to go, and are not back. */
  public Set<ResourceKey> named() {
    return named;
  }

  /** Whether one was dropped that cannot be named. */
  public boolean hasUnnamed() {
    return unnamed;
  }

  /** The listeners that went at the same time as the unnamed one, on purpose or not. */
  public Set<ResourceKey> suspects() {
    return suspects;
  }

  /** Whether this process has ever dropped a listener, which may have come back since. */
  public boolean everHappened() {
    return unnamed
        || !named.isEmpty()
        || isDrop(counters.value(FAILURES), counters.value(REMOVALS), counters.value(REFUSED));
  }

  /** A port that cannot be bound counts as a failure too, but is refused. */
  private boolean isDrop(long failures, long removals, long refusals) {
    long unbound =
        scene.admin().listenerErrors().stream()
            .filter(error -> error.details().contains("bind"))
            .count();
    return removals > 0 && failures > refusals * Math.max(1, unbound);
  }

  private void recall() {
    boolean clean = counters.rise(FAILURES) == 0 && isSettled();
    // A state-of-the-world response holds every wanted listener, so each one is a new try.
    if (clean && !scene.usesDelta() && counters.rise(ACCEPTED) > 0) {
      return;
    }
    goneOf(notes.under(NAMED).keySet()).forEach(named::add);
    Set<String> suspected = notes.under(SUSPECT).keySet();
    goneOf(suspected).forEach(suspects::add);
    unnamed = notes.has(UNNAMED) && !(counters.rise(FAILURES) == 0 && counters.rise(ADDITIONS) > 0);
  }

  private void observe() {
    if (!counters.hasBaseline()) {
      // With no second response, nothing can have brought it back.
      unnamed |= named.isEmpty() && counters.value(ACCEPTED) == 1 && everHappened();
      return;
    }
    long failures = counters.rise(FAILURES);
    long removals = counters.rise(REMOVALS);
    boolean dropped = isDrop(failures, removals, counters.rise(REFUSED));
    String deferred = notes.get(DEFERRED);
    if (!dropped && deferred == null) {
      return;
    }
    boolean onlyDrops = removals <= failures && !"false".equals(deferred);
    Set<String> before = new TreeSet<>(notes.under(DEFERRED_NAME).keySet());
    before.addAll(listenersOf(scene.earlier()));
    if (!isSettled() && deferred == null) {
      // The dump may be older than the counters, and still list it.
      notes.pass(DEFERRED, Boolean.toString(onlyDrops));
      before.addAll(listenersOf(scene.admin()));
      before.forEach(name -> notes.pass(DEFERRED_NAME + name, ""));
      return;
    }
    List<ResourceKey> gone = goneOf(before).toList();
    if (onlyDrops && !gone.isEmpty()) {
      named.addAll(gone);
    } else if (!gone.isEmpty() || named.isEmpty()) {
      // Where nothing went and one is known already, this was another try at that one.
      unnamed |= !isRepairedAlready(gone);
      suspects.addAll(gone);
    }
  }

  /** Between two polls a listener can be dropped and then brought back by the next response. */
  private boolean isRepairedAlready(List<ResourceKey> gone) {
    return gone.isEmpty()
        && counters.rise(ACCEPTED) > Math.max(1, counters.rise(FAILURES))
        && counters.rise(ADDITIONS) > 0
        && counters.rise(ADDITIONS) >= counters.rise(REMOVALS);
  }

  private boolean isSettled() {
    return !scene.admin().unsettled().contains(ResourceType.LISTENER);
  }

  private Stream<ResourceKey> goneOf(Set<String> names) {
    return names.stream()
        .map(name -> new ResourceKey(ResourceType.LISTENER, name))
        .filter(key -> scene.graph().active(key) == null && scene.graph().warming(key) == null);
  }

  private static List<String> listenersOf(@Nullable AdminEvidence poll) {
    return Stream.ofNullable(poll)
        .flatMap(admin -> admin.dumps().getOrDefault(ResourceType.LISTENER, List.of()).stream())
        .filter(entry -> entry.phase() != Dumped.Phase.DRAINING)
        .map(Dumped::name)
        .toList();
  }
}
