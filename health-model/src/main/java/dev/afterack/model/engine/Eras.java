package dev.afterack.model.engine;

import dev.afterack.model.Provenance;
import dev.afterack.model.Provenance.Era;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.FilterLayout;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.ServerState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Follows each listener's active contents, and how long older connections can bypass them. That
 * ends when nothing drains, or one drain time after they were first seen, whatever drains later.
 */
final class Eras {
  private static final String CHAINS_DRAINING = "listener_manager.total_filter_chains_draining";
  private static final String PARENT_CONNECTIONS = "server.parent_connections";
  static final List<String> STATS = List.of("^server\\.parent_connections$");

  /** Envoy's timer starts the closing, and its workers finish it a moment later. */
  private static final Duration CLOSING_TIME = Duration.ofMillis(250);

  private static final int MAX_ERAS = 32;

  private final Scene scene;
  private final List<Dumped> draining;
  private final boolean chainsMayDrain;
  private final boolean parentMayServe;

  Eras(Scene scene) {
    Counters counters = scene.counters();
    this.scene = scene;
    this.draining =
        scene.admin().dumps().getOrDefault(ResourceType.LISTENER, List.of()).stream()
            .filter(entry -> entry.phase() == Dumped.Phase.DRAINING)
            .toList();
    this.chainsMayDrain = !scene.isGrpc() && !counters.isKnownZero(CHAINS_DRAINING);
    // After a hot restart, the old process keeps its connections until it exits. It also accepts
    // new ones until this one is live, and they are counted only a moment after that.
    AdminEvidence earlier = scene.earlier();
    this.parentMayServe =
        scene.admin().process().restartEpoch() > 0
            && !(earlier != null
                && earlier.state() == ServerState.LIVE
                && counters.has(PARENT_CONNECTIONS)
                && counters.value(PARENT_CONNECTIONS) == 0);
  }

  /** {@code before} is what the last assessment of this process knew. */
  List<Era> follow(Dumped active, Provenance before) {
    List<Era> eras = new ArrayList<>(before.eras());
    boolean sameContents = !eras.isEmpty() && last(eras).content().equals(active.content());
    if (sameContents && !Objects.equals(before.receivedAt(), active.updatedAt())) {
      eras.clear(); // It was changed and changed back between two polls, and we never saw to what.
    }
    if (eras.isEmpty() || !sameContents) {
      predecessorOf(active)
          .filter(
              old -> !eras.isEmpty() && eras.stream().noneMatch(era -> era.content().equals(old)))
          .ifPresent(unseen -> add(eras, unseen, last(eras).chainsSince()));
      add(eras, active.content(), chainsSince(before.eras(), active));
    }
    boolean drains = predecessorOf(active).isPresent() || (chainsMayDrain && !isJustAdded(active));
    eras.replaceAll(
        era ->
            new Era(
                era.content(), bypassUntil(era.bypassUntil(), active, drains), era.chainsSince()));
    // An era that can no longer be bypassed answers for all before it.
    while (eras.size() > 1 && eras.get(1).bypassUntil() == null) {
      eras.remove(0);
    }
    return List.copyOf(eras);
  }

  private static Era last(List<Era> eras) {
    return eras.get(eras.size() - 1);
  }

  /** An update in place keeps the chains that it leaves unchanged, with their connections. */
  private Instant chainsSince(List<Era> before, Dumped active) {
    AdminEvidence earlier = scene.earlier();
    if (before.isEmpty() || earlier == null) {
      return Instant.MIN;
    }
    if (earlier.unsettled().contains(ResourceType.LISTENER)
        || !FilterLayout.replacesEveryChain(last(before).content(), active.content())) {
      return last(before).chainsSince();
    }
    Counters counters = scene.counters();
    boolean soleUpdate =
        counters.rise(Subscriptions.LDS + "update_success") == 1
            && counters.rise(Subscriptions.LDS + "update_rejected") == 0;
    Instant updatedAt = active.updatedAt();
    return soleUpdate && updatedAt != null
        ? updatedAt
        : Instant.ofEpochMilli(Versions.lastUpdateIn(earlier));
  }

  /** Under endless churn the oldest eras must live out their drain time, or none ever would. */
  private static void add(List<Era> eras, Content content, Instant chainsSince) {
    if (eras.size() >= MAX_ERAS) {
      boolean tellsLittle = FilterLayout.of(last(eras).content()).equals(FilterLayout.of(content));
      eras.remove(tellsLittle ? eras.size() - 1 : 0);
    }
    eras.add(new Era(content, Instant.MAX, chainsSince));
  }

  private Optional<Content> predecessorOf(Dumped active) {
    Value address = active.content().tree().get("address");
    return draining.stream()
        .filter(
            old ->
                old.name().equals(active.name())
                    || (address.isPresent() && old.content().tree().get("address").equals(address)))
        .map(Dumped::content)
        .findFirst();
  }

  /** A listener that came with the only update since the poll before has no older chains. */
  private boolean isJustAdded(Dumped active) {
    AdminEvidence earlier = scene.earlier();
    List<Dumped> before =
        earlier == null || earlier.unsettled().contains(ResourceType.LISTENER)
            ? null
            : earlier.dumps().get(ResourceType.LISTENER);
    Counters counters = scene.counters();
    return before != null
        && counters.hasBaseline()
        && counters.rise(Subscriptions.LDS + "update_success") == 1
        && counters.rise(Subscriptions.LDS + "update_rejected") == 0
        && before.stream().noneMatch(old -> old.name().equals(active.name()));
  }

  private @Nullable Instant bypassUntil(@Nullable Instant until, Dumped active, boolean drains) {
    if (parentMayServe) {
      return Instant.MAX;
    }
    if (until == null) {
      return null;
    }
    boolean dependable = !scene.admin().unsettled().contains(ResourceType.LISTENER);
    if (active.phase() == Dumped.Phase.STATIC
        || (!drains && dependable)
        || scene.admin().readAt().isAfter(until)) {
      return null;
    }
    Duration drainTime = scene.admin().process().drainTime();
    return until.equals(Instant.MAX) && drainTime != null
        ? scene.now().plus(drainTime).plus(CLOSING_TIME)
        : until;
  }
}
