package dev.afterack.server.fleet;

import dev.afterack.collector.admin.AdminCollector;
import dev.afterack.collector.admin.AdminWatch;
import dev.afterack.collector.content.Contents;
import dev.afterack.collector.csds.CsdsCollector;
import dev.afterack.collector.csds.CsdsSnapshot;
import dev.afterack.collector.csds.CsdsSource;
import dev.afterack.collector.csds.CsdsWatch;
import dev.afterack.collector.grpc.GrpcCollector;
import dev.afterack.collector.grpc.GrpcWatch;
import dev.afterack.collector.istiod.IstiodAccess;
import dev.afterack.collector.istiod.IstiodCollector;
import dev.afterack.collector.istiod.IstiodWatch;
import dev.afterack.collector.probe.Prober;
import dev.afterack.collector.targets.AdminAccess;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.HealthModel;
import dev.afterack.model.Policy;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.server.kube.PodSource;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The real pollers. gRPC takes time and memory to load, so it is loaded only for a CSDS source. */
final class Collectors implements Pollers, AutoCloseable {
  private final Contents contents = new Contents();
  private final Duration interval;
  private final AdminCollector admin;
  private final @Nullable Prober prober;
  private final @Nullable PodSource pods;
  private final Vertx vertx;
  private volatile AdminAccess access = AdminAccess.NONE;
  private @Nullable CsdsCollector csds;
  private @Nullable IstiodCollector istiod;
  private @Nullable GrpcCollector grpc;

  Collectors(Vertx vertx, Policy policy, boolean probe, @Nullable PodSource pods) {
    this.pods = pods;
    this.vertx = vertx;
    this.interval = policy.interval();
    this.prober = probe ? new Prober(read -> HealthModel.probes(read, policy)) : null;
    String stats = probe ? HealthModel.statFilterWithProbes() : HealthModel.statFilter();
    this.admin = new AdminCollector(vertx, contents, interval, stats);
  }

  void holdBackWhile(BooleanSupplier behind) {
    admin.holdBackWhile(behind);
  }

  void use(AdminAccess next) {
    access = next;
    admin.use(next);
  }

  @Override
  public Watch admin(AdminAddress address, Consumer<Feed<AdminEvidence>> onFeed) {
    if (address.grpc()) {
      return grpc(address, pods == null ? onFeed : pods.screened(address, onFeed));
    }
    Consumer<Feed<AdminEvidence>> listener =
        prober == null ? onFeed : prober.probing(address, onFeed);
    AdminWatch watch =
        admin.watch(address, pods == null ? listener : pods.screened(address, listener));
    return new Watch(watch::pollSoon, watch::close);
  }

  private synchronized Watch grpc(AdminAddress address, Consumer<Feed<AdminEvidence>> onFeed) {
    if (grpc == null) {
      grpc = new GrpcCollector(contents, interval);
    }
    GrpcWatch watch = grpc.watch(address, () -> access.of(address), onFeed);
    return new Watch(watch::pollSoon, watch::close);
  }

  @Override
  public synchronized Watch csds(CsdsSource source, Consumer<Feed<CsdsSnapshot>> onFeed) {
    if (csds == null) {
      csds = new CsdsCollector(contents, interval);
    }
    CsdsWatch watch = csds.watch(source, onFeed);
    return new Watch(watch::pollSoon, watch::close);
  }

  synchronized Istiods.Starter istiod(IstiodAccess access, IntSupplier replicas) {
    IstiodCollector collector =
        istiod != null ? istiod : new IstiodCollector(vertx, contents, interval, replicas);
    istiod = collector;
    return (address, interests, onFeed) -> {
      IstiodWatch watch = collector.watch(address, access, interests, onFeed);
      return new Watch(watch::pollSoon, watch::close);
    };
  }

  @Override
  public synchronized void close() {
    if (istiod != null) {
      istiod.close();
    }
    admin.close();
    if (prober != null) {
      prober.close();
    }
    if (grpc != null) {
      grpc.close();
    }
    if (csds != null) {
      csds.close();
    }
  }
}
