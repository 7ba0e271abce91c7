package dev.afterack.samples.scenario;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** One Afterack under test, and every alarm that it has raised, however briefly. */
final class Witness implements AutoCloseable {
  /** Shorter than Afterack's poll interval, for which each assessment stands. */
  private static final long SAMPLE_MILLIS = 400;

  final Sources sources;

  private final String name;
  private final Story story;
  private final EmbeddedAfterack afterack;
  private final ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
  private final Map<String, Finding> raised = new ConcurrentHashMap<>();
  private final List<RuntimeException> apiFailures = new CopyOnWriteArrayList<>();

  Witness(String name, Story story, Sources sources) {
    this.name = name + (sources == Sources.ADMIN_ONLY ? " on admin data alone" : " with CSDS");
    this.story = story;
    this.sources = sources;
    afterack =
        new EmbeddedAfterack(
            story.bed(), story.envoys(), sources, "127.0.0.1:0", story.serveFlags());
    var unused =
        sampler.scheduleWithFixedDelay(this::sample, 0, SAMPLE_MILLIS, TimeUnit.MILLISECONDS);
  }

  void await(Checkpoint checkpoint) {
    afterack.watch(story.envoys());
    checkpoint.await(name, afterack.api());
  }

  List<ProxyView> proxies() {
    return afterack.api().proxies();
  }

  /** Fails on any alarm so far that {@code allowed} does not account for. */
  void requireOnly(Checkpoint allowed) {
    sample();
    if (!apiFailures.isEmpty()) {
      throw new AssertionError(name + " failed to answer", apiFailures.get(0));
    }
    List<Finding> unexpected = raised.values().stream().filter(f -> !allowed.allows(f)).toList();
    if (!unexpected.isEmpty()) {
      throw new AssertionError(name + " raised a false alarm on the way: " + unexpected);
    }
  }

  private void sample() {
    try {
      for (ProxyView proxy : afterack.api().proxies()) {
        for (Finding one : proxy.findings()) {
          raised.putIfAbsent(
              String.join("\n", one.proxy(), one.severity(), one.code(), one.subject()), one);
        }
      }
    } catch (RuntimeException e) {
      apiFailures.add(e);
    }
  }

  @Override
  public void close() {
    sampler.shutdownNow();
    afterack.close();
  }
}
