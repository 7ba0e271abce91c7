package dev.afterack.server.fleet;

import dev.afterack.collector.targets.Target;
import dev.afterack.model.ClockSteps;
import dev.afterack.model.HealthModel;
import dev.afterack.model.Policy;
import dev.afterack.model.SeverityOverride;
import dev.afterack.server.config.Istiod;
import dev.afterack.server.config.Sources;
import dev.afterack.server.kube.IstiodPods;
import dev.afterack.server.kube.PodSource;
import dev.afterack.server.kube.ReadinessGates;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Polls the sources and keeps a {@link FleetView} current, until it is closed. */
public final class Fleet implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Fleet.class);
  private static final Duration LONGEST_TICK = Duration.ofSeconds(1);
  private static final Duration STALL = Duration.ofMinutes(1);
  private static final long STOP_SECONDS = 5;
  private static final int MOST_QUEUED = 32;

  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(1, Fleet::newThread, new ThreadPoolExecutor.DiscardPolicy());
  private final Collectors collectors;
  private final Tracker tracker;
  private final ClockWatch clock;
  private final FleetView view;
  private final @Nullable PodSource pods;
  private @Nullable TargetsFileSource targetsFile;
  private @Nullable ReadinessGates readinessGates;
  // Only the fleet's thread touches these three.
  private List<Target> named = List.of();
  private List<Target> listed = List.of();
  private List<Target> discovered = List.of();

  private volatile long progressNanos = System.nanoTime();

  private Fleet(Vertx vertx, Policy policy, Sources sources, Journal journal, FleetView view) {
    this.view = view;
    pods =
        sources.kubernetes().isGiven()
            ? new PodSource(vertx, sources.kubernetes(), System.getenv(), view, journal)
            : null;
    collectors = new Collectors(vertx, policy, sources.probe(), pods);
    collectors.holdBackWhile(() -> thread.getQueue().size() > MOST_QUEUED);
    tracker =
        new Tracker(
            policy,
            collectors,
            HealthModel::assess,
            journal,
            view,
            this::submit,
            InstantSource.system());
    clock =
        new ClockWatch(
            new ClockSteps(InstantSource.system(), System::nanoTime), view, tracker::startAfresh);
  }

  /**
   * Starts polling. On return the view holds every target, though none need have answered.
   *
   * @throws dev.afterack.server.config.BadInputException if the targets file or the kubeconfig
   *     cannot be read
   */
  public static Fleet start(
      Vertx vertx, Sources sources, Policy policy, Journal journal, FleetView view) {
    List<Target> listed =
        sources.targetsFile() == null ? List.of() : TargetsFileSource.read(sources.targetsFile());
    Fleet fleet = new Fleet(vertx, policy, sources, journal, view);
    Tracker tracker = fleet.tracker;
    try {
      CompletableFuture.runAsync(
              () -> {
                fleet.collectors.use(sources.adminAccess());
                fleet.named = sources.admin();
                fleet.listed = listed;
                fleet.watchIstiod(sources, policy.interval());
                tracker.start(fleet.targets(), sources.csds());
              },
              fleet.thread)
          .join();
      if (sources.targetsFile() != null) {
        fleet.targetsFile =
            new TargetsFileSource(
                sources.targetsFile(),
                policy.interval(),
                targets ->
                    fleet.submit(
                        () -> {
                          fleet.listed = targets;
                          tracker.setTargets(fleet.targets());
                        }),
                view,
                journal);
      }
      if (fleet.pods != null) {
        fleet.pods.start(policy.interval(), fleet::submit, fleet::discover);
      }
    } catch (RuntimeException e) {
      fleet.close();
      throw e;
    }
    long tick = Math.min(policy.interval().toMillis() / 2, LONGEST_TICK.toMillis());
    var unused =
        fleet.thread.scheduleWithFixedDelay(
            () -> fleet.run(tracker::tick), tick, tick, TimeUnit.MILLISECONDS);
    return fleet;
  }

  /**
   * Swaps the admin and CSDS lists and the overrides. A source that stays is polled on as before.
   */
  public void reconfigure(Sources sources, List<SeverityOverride> overrides) {
    submit(
        () -> {
          collectors.use(sources.adminAccess());
          named = sources.admin();
          tracker.reconfigure(targets(), sources.csds(), overrides);
        });
  }

  /** Starts setting pods' readiness gates, if the config asks for that. Only a server may. */
  public void keepReadinessGates() {
    if (pods != null) {
      readinessGates = new ReadinessGates(pods, view, this::pollSoon);
    }
  }

  /** Null unless Kubernetes is a source. */
  public @Nullable PodSource pods() {
    return pods;
  }

  /** Reads these proxies and the control planes early, each at most once a second. */
  public void pollSoon(Set<String> proxyIds) {
    submit(() -> tracker.pollSoon(proxyIds));
  }

  public Ownership ownership() {
    return tracker.ownership();
  }

  /** Whether assessing has come to a halt, so that a restart would help. */
  public boolean isStalled() {
    return System.nanoTime() - progressNanos > STALL.toNanos();
  }

  @Override
  public void close() {
    if (targetsFile != null) {
      targetsFile.close();
    }
    if (readinessGates != null) {
      readinessGates.close();
    }
    submit(tracker::stop);
    thread.shutdown();
    try {
      if (!thread.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
        thread.shutdownNow();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    collectors.close();
    if (pods != null) {
      pods.close();
    }
  }

  private void discover(List<Target> now) {
    Set<String> ended = new HashSet<>();
    discovered.forEach(target -> ended.add(target.address().toString()));
    now.forEach(target -> ended.remove(target.address().toString()));
    tracker.expectEnd(ended);
    discovered = now;
    tracker.setTargets(targets());
  }

  private void watchIstiod(Sources sources, Duration interval) {
    Istiod settings = sources.istiod();
    Istiods istiods = tracker.istiods();
    if (!settings.named().isEmpty()) {
      if (pods == null) {
        istiods.admitStrangers();
      }
      istiods.setReplicas(settings.named(), collectors.istiod(settings.access(), view.replicas()));
    } else if (settings.addresses() == null
        && pods != null
        && sources.kubernetes().chosenPreset().istiod()) {
      if (settings.namespace() == null) {
        istiods.makeOptional();
      }
      Istiods.Starter starter = collectors.istiod(settings.access(), view.replicas());
      IstiodPods.watch(
          pods,
          settings.chosenNamespace(),
          interval,
          found -> submit(() -> istiods.setFound(found.replicas(), found.status(), starter)));
    }
  }

  private void submit(Runnable task) {
    thread.execute(() -> run(task));
  }

  private void run(Runnable task) {
    try {
      clock.check();
      task.run();
      progressNanos = System.nanoTime();
    } catch (RuntimeException | Error e) {
      // The executor would swallow it, and end the ticks.
      log.error("Failed to update the fleet", e);
    }
  }

  private List<Target> targets() {
    List<Target> all = new ArrayList<>(named);
    all.addAll(listed);
    all.addAll(discovered);
    return all;
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "afterack-fleet");
    thread.setDaemon(true);
    return thread;
  }
}
