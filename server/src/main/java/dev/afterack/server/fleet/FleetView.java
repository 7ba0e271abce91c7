package dev.afterack.server.fleet;

import dev.afterack.model.Proxy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The latest that is known of the fleet. Any thread may read it, and sees each change whole. */
public final class FleetView {
  private final Map<String, Watched> byKey = new HashMap<>();
  private final Map<String, Watched> byId = new HashMap<>();
  private final Map<String, SourceStatus> sharedSources = new TreeMap<>();
  private @Nullable List<Watched> sorted;
  private boolean joining;
  private boolean podsInDoubt;
  private long revision;
  private BooleanSupplier clockInDoubt = () -> false;
  private @Nullable Share share;

  /** From now on the fleet's proxies reach this view through {@code others}. */
  public synchronized void shareThrough(Share others) {
    share = others;
  }

  /** Null unless replicas divide the proxies. */
  public synchronized @Nullable Share share() {
    return share;
  }

  /** Tells, without this view's lock, how many processes share each budget. */
  public synchronized IntSupplier replicas() {
    return share == null ? () -> 1 : share::replicas;
  }

  /** Whether this process answers for the proxy, and no other replica. */
  public synchronized boolean isOwn(String key) {
    expire();
    return share == null || share.isOwn(key);
  }

  /** Those that this process answers for. */
  public synchronized List<Proxy> ownProxies() {
    if (share == null) {
      return proxies();
    }
    expire();
    Share owners = share;
    return byKey.entrySet().stream()
        .filter(entry -> owners.isOwn(entry.getKey()))
        .map(entry -> entry.getValue().proxy())
        .toList();
  }

  synchronized void show(String key, Share.Showing showing, boolean own) {
    if (share == null) {
      put(key, showing.watched(), showing.replacedKey());
    } else {
      share.show(key, showing, own);
    }
  }

  synchronized void hide(String key) {
    if (share == null) {
      remove(key);
    } else {
      share.hide(key);
    }
  }

  private void expire() {
    if (share != null) {
      share.expire();
    }
  }

  /** Sorted by id. */
  public synchronized List<Watched> all() {
    expire();
    if (sorted == null) {
      sorted = byKey.values().stream().sorted(Comparator.comparing(Watched::id)).toList();
    }
    return sorted;
  }

  public List<Proxy> proxies() {
    return all().stream().map(Watched::proxy).toList();
  }

  public synchronized @Nullable Watched find(String id) {
    expire();
    return byId.get(id);
  }

  /** By its id, or else by a name that holds while the id changes: its address, or node@address. */
  public synchronized @Nullable Watched findByAnyName(String name) {
    expire();
    Watched found = byId.getOrDefault(name, byKey.get(name));
    for (int at = name.indexOf('@'); found == null && at >= 0; at = name.indexOf('@', at + 1)) {
      Watched there = byKey.get(name.substring(at + 1));
      found = there != null && there.id().equals(name.substring(0, at)) ? there : null;
    }
    return found;
  }

  public synchronized List<SourceStatus> sources() {
    List<SourceStatus> sources = new ArrayList<>(sharedSources.values());
    for (Watched watched : all()) {
      if (watched.admin() != null) {
        sources.add(watched.admin());
      }
    }
    return sources;
  }

  /** Whether a control plane may have proxies that are not shown yet. */
  public synchronized boolean isJoining() {
    return joining;
  }

  /** Whether the list of pods is not known yet, or out of date. */
  public synchronized boolean arePodsInDoubt() {
    return podsInDoubt;
  }

  public synchronized void setPodsInDoubt(boolean inDoubt) {
    if (podsInDoubt != inDoubt) {
      podsInDoubt = inDoubt;
      revision++;
    }
  }

  /** Whether the clock has stepped, and what is shown may still be dated by the old one. */
  public synchronized boolean isClockInDoubt() {
    return clockInDoubt.getAsBoolean();
  }

  public synchronized void doubtClockWhile(BooleanSupplier inDoubt) {
    clockInDoubt = inDoubt;
  }

  /** Moves with every change. */
  public synchronized long revision() {
    return revision;
  }

  /** Shows a proxy, and in the same step hides the entry that stood in for it. */
  public synchronized void put(String key, Watched watched, @Nullable String replacedKey) {
    if (replacedKey != null) {
      remove(replacedKey);
    }
    remove(key);
    byKey.put(key, watched);
    byId.put(watched.id(), watched);
  }

  @SuppressWarnings("ReferenceEquality") // Another entry may have taken the id over.
  public synchronized void remove(String key) {
    Watched gone = byKey.remove(key);
    if (gone != null && byId.get(gone.id()) == gone) {
      byId.remove(gone.id());
    }
    sorted = null;
    revision++;
  }

  /** Shows a source that is not one proxy's own. */
  public synchronized void putSource(SourceStatus status) {
    sharedSources.put(status.kind() + " " + status.address(), status);
  }

  synchronized void removeSource(SourceStatus status) {
    sharedSources.remove(status.kind() + " " + status.address());
  }

  public synchronized void setJoining(boolean stillJoining) {
    if (joining != stillJoining) {
      joining = stillJoining;
      revision++;
    }
  }
}
