package dev.afterack.server.fleet;

import dev.afterack.collector.csds.CsdsSnapshot;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.PollFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What several CSDS sources together say. Each replica of a control plane lists its own nodes. */
record CsdsJoin(List<Feed<CsdsSnapshot>> feeds, Duration interval) {
  /** The nodes in the latest answer of each source or replica that is not failing. */
  Set<String> listed() {
    Set<String> nodes = new HashSet<>();
    for (Feed<CsdsSnapshot> feed : feeds) {
      CsdsSnapshot snapshot = feed.latest();
      if (snapshot != null) {
        snapshot.nodes().values().stream()
            .filter(intent -> isCurrent(feed, intent))
            .forEach(intent -> nodes.add(intent.nodeId()));
      }
    }
    return nodes;
  }

  /** A source with several replicas can fail in part, in the very poll that the others answer. */
  private static boolean isCurrent(Feed<CsdsSnapshot> feed, Intent intent) {
    PollFailure failure = feed.failure();
    return failure == null || intent.readAt().equals(failure.at());
  }

  /** A node is reported as not listed only if every source answered without it. */
  Feed<Intent> about(@Nullable String nodeId) {
    List<Feed<CsdsSnapshot>> inUse = feeds.stream().filter(Feed::configured).toList();
    if (inUse.isEmpty()) {
      PollFailure why = feeds.isEmpty() ? null : feeds.get(0).failure();
      return why == null ? Feed.none() : Feed.lacking(why);
    }
    if (nodeId == null) {
      return Feed.awaited();
    }
    List<Intent> current = new ArrayList<>();
    List<Instant> answeredAt = new ArrayList<>();
    Feed<Intent> lastKnown = null;
    PollFailure anyFailure = null;
    for (Feed<CsdsSnapshot> feed : inUse) {
      CsdsSnapshot snapshot = feed.latest();
      Intent intent = snapshot == null ? null : snapshot.nodes().get(nodeId);
      if (intent != null && isCurrent(feed, intent)) {
        current.add(intent);
      } else if (feed.failure() != null) {
        anyFailure = feed.failure();
        lastKnown = intent == null ? lastKnown : Feed.of(intent).failed(anyFailure);
      } else if (snapshot != null) {
        answeredAt.add(snapshot.readAt());
      }
    }
    if (!current.isEmpty()) {
      return Feed.of(firstRecent(current));
    }
    if (answeredAt.size() == inUse.size()) {
      Instant oldest = answeredAt.stream().min(Comparator.naturalOrder()).orElseThrow();
      return Feed.of(Intent.notListed(oldest, nodeId));
    }
    if (lastKnown != null) {
      return lastKnown;
    }
    return anyFailure == null ? Feed.awaited() : Feed.<Intent>awaited().failed(anyFailure);
  }

  /** Taking the newest would alternate between two sources that both list the node. */
  private Intent firstRecent(List<Intent> intents) {
    Instant newest =
        intents.stream().map(Intent::readAt).max(Comparator.naturalOrder()).orElseThrow();
    Instant recent = newest.minus(interval.multipliedBy(2));
    return intents.stream().filter(i -> i.readAt().isAfter(recent)).findFirst().orElseThrow();
  }
}
