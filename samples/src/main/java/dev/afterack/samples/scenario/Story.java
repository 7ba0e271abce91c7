package dev.afterack.samples.scenario;

import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routesTo;

import dev.afterack.samples.testbed.Answer;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.EnvoyBinary;
import dev.afterack.samples.testbed.GrpcApp;
import dev.afterack.samples.testbed.Push;
import dev.afterack.samples.testbed.TestBed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a scenario's method tells its story with. The same story is a test and a demo.
 *
 * <pre>{@code
 * set up, envoy.start(), proves(...), healthy()
 * step(...), break it, proves(...), broken(what Afterack must say)       once or more
 * heal(...), repair it, proves(...), healed()
 * }</pre>
 *
 * A look-alike ends in {@link #quiet} in place of the last two lines. Each of those checkpoints
 * needs a proof of its own before it, so that no scenario takes Afterack's word for the truth.
 */
public final class Story {
  private enum Stage {
    SETUP,
    HEALTHY,
    BROKEN,
    HEALED,
    QUIET
  }

  private static final String INTERVAL = System.getProperty("afterack.interval", "1s");

  private final TestBed bed;
  private final Audience audience;
  private final List<Envoy> envoys = new CopyOnWriteArrayList<>();
  private final List<String> afterackFlags = new ArrayList<>();
  private Duration grace = Duration.ofSeconds(5);
  private Stage stage = Stage.SETUP;
  private boolean proven;
  private @Nullable GrpcApp grpcApp;

  public Story(TestBed bed, String envoyName, Audience audience) {
    this.bed = bed;
    this.audience = audience;
    envoys.add(bed.envoy(envoyName));
  }

  public TestBed bed() {
    return bed;
  }

  /** The Envoy that the story is about. The story starts it. */
  public Envoy envoy() {
    return envoys.get(0);
  }

  /** The gRPC application that the story is about, which then has no Envoy. */
  public GrpcApp grpcApp() {
    if (grpcApp == null) {
      bed.drop(envoys.remove(0));
      grpcApp = bed.grpcApp("checkout");
    }
    return grpcApp;
  }

  /** The id of the proxy that the story is about. */
  public String proxyId() {
    return grpcApp != null ? grpcApp.nodeId() : envoy().nodeId();
  }

  /** One more Envoy. Afterack is told of it at the next checkpoint. */
  public Envoy anotherEnvoy() {
    Envoy another = bed.envoy(envoy().name() + "-" + (char) ('a' + envoys.size()));
    envoys.add(another);
    return another;
  }

  public List<Envoy> envoys() {
    return List.copyOf(envoys);
  }

  /**
   * Pushes the usual setup: listener {@code web}, route table {@code routes}, and cluster {@code
   * app} with its endpoints. Returns the backend behind them.
   */
  public Backend serveShop() {
    Backend app = bed.backend("app");
    serveShop(envoy(), app);
    return app;
  }

  public static void serveShop(Envoy envoy, Backend app) {
    envoy
        .xds()
        .push(
            envoy.listener("web", "routes"),
            routesTo("routes", "app"),
            cluster("app"),
            endpoints("app", app.address()));
  }

  /** More flags for {@code afterack serve}, such as {@code --probe}. Before {@link #healthy}. */
  public void afterackFlags(String... flags) {
    require(stage == Stage.SETUP, "afterackFlags() belongs before healthy()");
    afterackFlags.addAll(List.of(flags));
  }

  /** Afterack's {@code --grace}, which is otherwise 5 seconds. Before {@link #healthy}. */
  public void grace(Duration grace) {
    require(stage == Stage.SETUP, "grace() belongs before healthy()");
    this.grace = grace;
  }

  /** Whether the Envoy at hand is 1.{@code minorVersion} or newer. */
  public boolean envoyIsAtLeast(int minorVersion) {
    return EnvoyBinary.minorVersion() >= minorVersion;
  }

  /** Leaves the story untold on an older Envoy. The reason says what that one does instead. */
  public void needsEnvoy(int minorVersion, String reason) {
    if (!envoyIsAtLeast(minorVersion)) {
      throw new EnvoyTooOldException(minorVersion, reason);
    }
  }

  /** Says, in a sentence, what happens next. */
  public void step(String what) {
    audience.step(what);
  }

  /** Waits for Envoy to ACK everything in the push. */
  public void acked(Push push) {
    push.acked().forEach(audience::answered);
  }

  /** Waits for Envoy to NACK the push. */
  public Answer nacked(Push push) {
    Answer nack = push.nacked();
    audience.answered(nack);
    return nack;
  }

  /** Repeats {@code traffic} until what it gets bears out the claim. */
  public <T> void proves(String claim, Supplier<T> traffic, Predicate<T> holds) {
    var last = new AtomicReference<T>();
    T observed =
        Await.value(
            () -> "proof that " + claim + "; the last try got " + last.get(),
            () -> Optional.of(last.updateAndGet(unused -> traffic.get())).filter(holds));
    proven = true;
    audience.proved(claim, observed);
  }

  /** The same, for a claim that {@code times} tries in a row must all bear out. */
  public <T> void provesEachTime(String claim, int times, Supplier<T> traffic, Predicate<T> holds) {
    proves(
        claim,
        () -> {
          T observed = traffic.get();
          for (int done = 1; done < times && holds.test(observed); done++) {
            observed = traffic.get();
          }
          return observed;
        },
        holds);
  }

  /** Repeats {@code traffic} to the end of the story, or until the result is run. */
  public Runnable keepSending(Duration pause, Runnable traffic) {
    var sender = Executors.newSingleThreadScheduledExecutor();
    var sending =
        sender.scheduleWithFixedDelay(traffic, 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    bed.<AutoCloseable>own(sender::shutdownNow);
    return () -> sending.cancel(false);
  }

  /** Ends the setup. Afterack starts, and must find nothing. */
  public void healthy() {
    require(stage == Stage.SETUP, "healthy() comes once, after the setup");
    checkpoint(Stage.HEALTHY);
    audience.healthy(this);
  }

  /** Afterack must now say all of this, and raise no other error or warning. */
  public void broken(Expect... expected) {
    require(stage != Stage.SETUP, "broken() belongs after healthy()");
    require(expected.length > 0, "broken() needs what Afterack must say");
    checkpoint(Stage.BROKEN);
    audience.broken(List.of(expected));
  }

  /** Says how the fault is about to be repaired. {@code demo --fault} stops here. */
  public void heal(String how) {
    require(stage == Stage.BROKEN, "heal() belongs after broken()");
    proven = false;
    audience.healing(how);
  }

  /**
   * Findings, gate and metrics must clear, and each resource whose state was expected must be
   * effective or gone, unless {@code remaining} says otherwise.
   */
  public void healed(Expect... remaining) {
    require(stage == Stage.BROKEN, "healed() belongs after broken()");
    checkpoint(Stage.HEALED);
    audience.healed(List.of(remaining));
  }

  /** Afterack must raise nothing, and end in these states, for longer than its grace period. */
  public void quiet(Expect... states) {
    require(stage != Stage.SETUP && stage != Stage.BROKEN, "quiet() needs a healthy proxy");
    checkpoint(stage == Stage.HEALED ? Stage.HEALED : Stage.QUIET);
    audience.quiet(List.of(states));
  }

  /** The flags that this story's Afterack needs. */
  public List<String> serveFlags() {
    var flags =
        new ArrayList<>(List.of("--interval", INTERVAL, "--grace", grace.toMillis() + "ms"));
    flags.addAll(afterackFlags);
    return flags;
  }

  public Duration gracePeriod() {
    return grace;
  }

  void requireEnding(boolean isFault) {
    require(
        stage == (isFault ? Stage.HEALED : Stage.QUIET),
        isFault ? "a fault ends in healed()" : "a look-alike ends in quiet(), and never breaks");
  }

  private void checkpoint(Stage next) {
    require(proven, "each checkpoint needs a proves(...) of its own before it");
    proven = false;
    stage = next;
  }

  private static void require(boolean condition, String rule) {
    if (!condition) {
      throw new IllegalStateException(rule);
    }
  }
}
