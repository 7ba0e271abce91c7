package dev.afterack.server.replicas;

import com.google.common.collect.Sets;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.fleet.Share;
import dev.afterack.server.fleet.Share.Showing;
import dev.afterack.server.fleet.Watched;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Fills the view: each proxy as its owner shows it, or as unknown while no owner vouches for it.
 * The view's lock guards all of it.
 */
final class Board implements Share {
  private record Local(Showing showing, boolean own) {}

  private record Mirrored(long session, Watched watched) {}

  /** Until when, by {@link System#nanoTime}. */
  private record Orphan(Watched watched, long until) {}

  private final FleetView view;
  private final Map<String, Local> local = new HashMap<>();
  private final Map<String, Mirrored> mirrored = new HashMap<>();

  /** What only a replica that is given up has told of, oldest first. It may tell of it again. */
  private final Map<String, Orphan> orphans = new LinkedHashMap<>();

  private final Map<String, Watched> lastVouched = new HashMap<>();
  private final Set<String> unvouched = new HashSet<>();
  private final Set<String> untold = new LinkedHashSet<>();

  /** By session, and by {@link System#nanoTime}. */
  private final Map<Long, Long> trustedUntil = new HashMap<>();

  private volatile Standing standing = Standing.NONE;
  private boolean leased;

  Board(FleetView view) {
    this.view = view;
  }

  @Override
  public void show(String key, Showing showing, boolean own) {
    if (showing.replacedKey() != null) {
      hide(showing.replacedKey());
    }
    Local before = local.put(key, new Local(showing, own));
    if (own || (before != null && before.own())) {
      untold.add(key);
    }
    render(key);
  }

  @Override
  public void hide(String key) {
    Local before = local.remove(key);
    if (before != null && before.own()) {
      untold.add(key);
    }
    if (orphans.remove(key) != null || before != null) {
      render(key);
    }
  }

  @Override
  public boolean isOwn(String key) {
    return leased && isPolledHere(key);
  }

  @Override
  public void expire() {
    long now = System.nanoTime();
    boolean lapsed = trustedUntil.values().removeIf(until -> now - until >= 0);
    if (lapsed || leased != standing.holds()) {
      leased = standing.holds();
      renderAll();
    }
    while (!orphans.isEmpty() && now - orphans.values().iterator().next().until() >= 0) {
      String key = orphans.keySet().iterator().next();
      orphans.remove(key);
      render(key);
    }
  }

  @Override
  public int replicas() {
    return Math.max(1, standing.live().size());
  }

  Standing standing() {
    return standing;
  }

  void stand(Standing next) {
    synchronized (view) {
      standing = next;
      expire();
    }
  }

  /**
   * A lone replica has nobody to yield to, so its lease outlasts the database. One that let it
   * lapse was frozen, and may have company by now: it must first find the database gone.
   */
  void prolongIfAlone(Duration lease, boolean cutOff) {
    synchronized (view) {
      if (standing.isAlone() && (cutOff || standing.holds())) {
        stand(new Standing(standing.epoch(), standing.live(), System.nanoTime() + lease.toNanos()));
      }
    }
  }

  /** A newcomer can be heard before its row is read. */
  void welcome(long epoch) {
    synchronized (view) {
      if (standing.isAlone() && epoch > standing.epoch()) {
        stand(new Standing(standing.epoch(), List.of(standing.epoch(), epoch), standing.until()));
      }
    }
  }

  boolean isPolledHere(String key) {
    return own(key) != null;
  }

  @Nullable Showing own(String key) {
    synchronized (view) {
      Local entry = local.get(key);
      return entry != null && entry.own() ? entry.showing() : null;
    }
  }

  /** All that this replica's sources name, whoever polls them. */
  Set<String> knownKeys() {
    synchronized (view) {
      return new HashSet<>(local.keySet());
    }
  }

  /** The keys of own proxies that have changed or gone since the last call, or else all. */
  List<String> takeUntold(boolean all) {
    synchronized (view) {
      if (all) {
        local.keySet().stream().filter(this::isPolledHere).forEach(untold::add);
      }
      List<String> keys = List.copyOf(untold);
      untold.clear();
      return keys;
    }
  }

  /** Null if that replica has it no more. */
  void mirror(long session, String key, @Nullable Showing showing) {
    synchronized (view) {
      Mirrored before = mirrored.get(key);
      if (showing != null) {
        String replaced = showing.replacedKey();
        if (replaced != null) {
          hide(replaced);
          if (mirrored.remove(replaced) != null) {
            render(replaced);
          }
        }
        mirrored.put(key, new Mirrored(session, showing.watched()));
        orphans.remove(key);
      } else if (before != null && before.session() == session) {
        mirrored.remove(key);
      }
      render(key);
    }
  }

  void trust(long session, long until) {
    synchronized (view) {
      if (until - System.nanoTime() > 0 && trustedUntil.put(session, until) == null) {
        renderAll();
      }
    }
  }

  boolean trusts(long session) {
    synchronized (view) {
      expire();
      return trustedUntil.containsKey(session);
    }
  }

  /** Its proxies go on counting, as unknown, for so long even if no source here names them. */
  void forget(long session, Duration linger) {
    synchronized (view) {
      trustedUntil.remove(session);
      long until = System.nanoTime() + linger.toNanos();
      Map.copyOf(mirrored)
          .forEach(
              (key, there) -> {
                if (there.session() == session) {
                  if (!local.containsKey(key)) {
                    orphans.put(key, new Orphan(there.watched(), until));
                  }
                  mirror(session, key, null);
                }
              });
    }
  }

  private void renderAll() {
    Sets.union(local.keySet(), mirrored.keySet()).forEach(this::render);
  }

  @SuppressWarnings("ReferenceEquality") // Only to spare the view a change that is none.
  private void render(String key) {
    Local here = local.get(key);
    Mirrored there = mirrored.get(key);
    Watched vouched =
        here != null && here.own() && leased
            ? here.showing().watched()
            : there != null && trustedUntil.containsKey(there.session()) ? there.watched() : null;
    if (vouched != null) {
      if (lastVouched.put(key, vouched) != vouched || unvouched.contains(key)) {
        unvouched.remove(key);
        view.put(key, vouched, null);
      }
      return;
    }
    Orphan orphan = orphans.get(key);
    Watched known =
        here != null
            ? here.showing().watched()
            : there != null ? there.watched() : orphan != null ? orphan.watched() : null;
    if (known == null) {
      lastVouched.remove(key);
      unvouched.remove(key);
      view.remove(key);
    } else if (unvouched.add(key) || !lastVouched.containsKey(key)) {
      view.put(key, Unvouched.of(lastVouched.getOrDefault(key, known)), null);
    }
  }
}
