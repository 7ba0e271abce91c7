package dev.afterack.samples.gates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.scenario.Sources;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Push;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.ResourceType;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.Xds;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Two Envoys that get the same pushes amid unrelated churn, and an Afterack on each kind of source.
 */
final class Lane implements AutoCloseable {
  static final String PLAIN_TABLE = "plain";
  private static final String BUSY = "busy";
  private static final long CHURN_MILLIS = 400;

  /** What was sent to every Envoy under one version. */
  record Sent(String version, Instant at, List<Push> pushes) {}

  private final TestBed bed;
  private final Backend app;
  private final Backend canary;
  private final List<Gates> gates;
  private final Random churnRandom;
  private final ScheduledFuture<?> churning;
  private int versions;
  private @Nullable ResourceType spared;

  Lane(Protocol protocol, Revision first, long seed, Duration drainTime) {
    bed = new TestBed(protocol);
    churnRandom = new Random(seed);
    try {
      app = bed.backend("app");
      canary = bed.backend("canary");
      List.of("edge-1", "edge-2")
          .forEach(
              name -> bed.envoy(name).flag("--drain-time-s", Long.toString(drainTime.toSeconds())));
      send(envoy -> setUp(envoy, first));
      bed.envoys().forEach(Envoy::start);
      gates = Stream.of(Sources.values()).map(sources -> new Gates(bed, sources)).toList();
      var churn = Executors.newSingleThreadScheduledExecutor();
      bed.<AutoCloseable>own(churn::shutdownNow);
      churning = churn.scheduleWithFixedDelay(this::churn, 0, CHURN_MILLIS, TimeUnit.MILLISECONDS);
    } catch (RuntimeException | AssertionError e) {
      bed.close();
      throw e;
    }
  }

  private List<Resource> setUp(Envoy envoy, Revision first) {
    String tabled = Subject.POLICY_IN_TABLE.word();
    String discovered = Subject.POLICY_BY_ECDS.word();
    String secret = Subject.CERTIFICATE.word();
    List<Resource> resources =
        new ArrayList<>(
            List.of(
                Resources.staticCluster("app", app.address()),
                Resources.staticCluster("canary", canary.address()),
                Resources.routesTo(PLAIN_TABLE, "app"),
                envoy.listener(Subject.ROUTES.word(), Subject.ROUTES.word()),
                envoy.listener(tabled, tabled).withFilter(Policies.IDLE_FILTER),
                envoy
                    .listener(discovered, PLAIN_TABLE)
                    .withDiscoveredFilter(discovered, Policies.RBAC),
                envoy.listener(secret, PLAIN_TABLE).withTls(secret)));
    for (Subject subject : Subject.values()) {
      resources.addAll(Kind.repairOf(subject).resources().apply(site(envoy), first));
    }
    resources.addAll(busy(envoy, Revision.numbered(0)));
    return resources;
  }

  Kind.Site site(Envoy envoy) {
    return new Kind.Site(envoy, canary.address());
  }

  /** Resources of every type that no subject needs, with contents that differ by revision. */
  private List<Resource> busy(Envoy envoy, Revision revision) {
    int number = revision.number();
    HttpListener listener =
        envoy
            .listener(BUSY, BUSY)
            .withDiscoveredFilter(BUSY, Policies.RBAC)
            .withTls(BUSY)
            .withManager("server_name: v" + number);
    return List.of(
        listener,
        Policies.replacedWhole(listener, number),
        Policies.table(BUSY, Policies.route(revision.path(), BUSY)),
        Resources.cluster(BUSY).with("connect_timeout: %ds".formatted(1 + number)),
        Resources.endpoints(BUSY, number % 2 == 0 ? app.address() : canary.address()),
        Resources.extension(Policies.denying(BUSY, revision.path())),
        Resources.secret(BUSY, revision.certificate()));
  }

  private synchronized void churn() {
    Revision revision = Revision.numbered(versions);
    int pick = churnRandom.nextInt(1000);
    send(
        envoy -> {
          List<Resource> choices =
              busy(envoy, revision).stream().filter(one -> one.type() != spared).toList();
          return List.of(choices.get(pick % choices.size()));
        });
  }

  /** Keeps the churn away from one type, or from none, until further notice. */
  synchronized void spare(@Nullable ResourceType type) {
    spared = type;
  }

  synchronized Sent sendAndSpare(
      Function<Envoy, List<Resource>> resources, @Nullable ResourceType type) {
    spare(type);
    return send(resources);
  }

  private synchronized Sent send(Function<Envoy, List<Resource>> resources) {
    String version = "v" + ++versions;
    Instant at = Instant.now();
    return new Sent(
        version,
        at,
        envoys().stream()
            .map(
                envoy ->
                    envoy.xds().pushAs(version, resources.apply(envoy).toArray(Resource[]::new)))
            .toList());
  }

  /** Acts on what the control plane has for each Envoy, between two rounds of churn. */
  synchronized List<Push> each(Function<Xds, Push> action) {
    return envoys().stream().map(envoy -> action.apply(envoy.xds())).toList();
  }

  List<Envoy> envoys() {
    return bed.envoys();
  }

  List<Gates> gates() {
    return gates;
  }

  @Override
  public void close() {
    boolean churned = !churning.isDone();
    List<String> lastWords =
        envoys().stream().filter(envoy -> !envoy.isRunning()).map(Envoy::logTail).toList();
    bed.close();
    assertThat(lastWords).as("the logs of Envoys that exited").isEmpty();
    assertThat(churned).as("the churn lasted to the end").isTrue();
  }
}
