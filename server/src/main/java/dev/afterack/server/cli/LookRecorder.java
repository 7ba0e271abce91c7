package dev.afterack.server.cli;

import dev.afterack.collector.saved.SavedProxy;
import dev.afterack.collector.saved.Snapshot;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.server.fleet.Journal;
import dev.afterack.server.fleet.Watched;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps what each proxy was assessed on, for a snapshot. */
final class LookRecorder implements Journal {
  private static final String NODE = "node ";

  private final Map<String, List<SavedProxy.Look>> looksBySource = new HashMap<>();

  @Override
  public synchronized void assessing(
      String sourceKey, String proxyId, Evidence evidence, Instant now) {
    List<SavedProxy.Look> looks =
        looksBySource.computeIfAbsent(
            evidence.admin().configured() ? sourceKey : NODE + proxyId, key -> new ArrayList<>());
    int count = looks.size();
    // Of a run of assessments of the same evidence, only the first and the last matter.
    if (count >= 2
        && looks.subList(count - 2, count).stream()
            .allMatch(look -> look.evidence().equals(evidence))) {
      looks.remove(count - 1);
    }
    looks.add(new SavedProxy.Look(now, evidence));
  }

  synchronized Snapshot snapshotOf(CheckResult result) {
    List<SavedProxy> proxies = new ArrayList<>();
    for (Watched watched : result.proxies()) {
      String address = watched.admin() == null ? null : watched.admin().address();
      List<SavedProxy.Look> looks =
          looksBySource.get(address == null ? NODE + watched.id() : address);
      if (looks != null) {
        proxies.add(
            new SavedProxy(
                watched.id(), watched.proxy().labels(), address, List.copyOf(looks), List.of()));
      }
    }
    return new Snapshot(proxies, result.unread());
  }
}
