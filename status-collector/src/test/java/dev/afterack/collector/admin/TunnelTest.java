package dev.afterack.collector.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.afterack.collector.content.Contents;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.collector.targets.Tunnel;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.PollFailure;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TunnelTest {
  private final Vertx vertx = Vertx.vertx();
  private final AdminCollector collector =
      new AdminCollector(vertx, new Contents(), Duration.ofDays(1), "");
  private final List<Feed<AdminEvidence>> feeds = new CopyOnWriteArrayList<>();

  @AfterEach
  void stop() {
    collector.close();
    vertx.close().await();
  }

  @Test
  void allRequestsShareOneTunnel() {
    FakeAdmin admin = new FakeAdmin(vertx);
    int port = admin.address("").port();
    NetClient client = vertx.createNetClient();
    AtomicInteger opened = new AtomicInteger();

    watch(
        poller -> {
          opened.incrementAndGet();
          return client
              .connect(port, "127.0.0.1")
              .compose(
                  far -> {
                    poller.pipeTo(far);
                    return far.pipe().endOnComplete(false).to(poller);
                  });
        });

    await().until(() -> !feeds.isEmpty());
    assertThat(feeds.get(0).failure()).isNull();
    assertThat(admin.requests).hasSizeGreaterThan(3);
    assertThat(opened).hasValue(1);
  }

  @Test
  void aTunnelSaysWhyItBroke() {
    watch(poller -> Future.failedFuture(new Tunnel.Failure("Nothing listens in the pod.", true)));

    await().until(() -> !feeds.isEmpty());
    assertThat(feeds.get(0).failure().message()).isEqualTo("Nothing listens in the pod.");
    assertThat(feeds.get(0).failure().cause()).isEqualTo(PollFailure.Cause.REFUSED);
  }

  private void watch(Tunnel tunnel) {
    collector.watch(
        AdminAddress.parse("127.0.0.1:1").named("pod/shop/web").through(tunnel), feeds::add);
  }
}
