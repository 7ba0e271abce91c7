package dev.afterack.samples.receivers;

import dev.afterack.alerts.Alert;
import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.Notification;
import dev.afterack.alerts.Receiver;
import dev.afterack.alerts.receivers.ReceiverSettings;
import dev.afterack.alerts.receivers.Receivers;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;

/** Receivers to send through, and a test bed for what they send to. */
abstract class Sending {
  static final Instant START = Instant.parse("2024-03-01T03:00:00Z");

  final TestBed bed = new TestBed(Protocol.DELTA);
  final Vertx vertx = Vertx.vertx();
  final Receivers receivers = new Receivers(vertx);

  @AfterEach
  void close() {
    receivers.close();
    vertx.close().await();
    bed.close();
  }

  static Alert alert(
      String name,
      Map<String, String> labels,
      Severity severity,
      int affected,
      @Nullable Instant endsAt) {
    return new Alert(
        "id-" + name.hashCode(),
        "config-rejected",
        new ResourceKey(ResourceType.CLUSTER, name),
        labels,
        severity,
        "The old version serves.",
        "Correct it.",
        affected,
        120,
        List.of("edge-1"),
        START,
        endsAt,
        "https://afterack.example/?code=config-rejected");
  }

  static DeliveryResult send(Receiver receiver, Notification.Reason reason, Alert... alerts) {
    return send(
        receiver,
        new Notification("n", receiver.name(), "g", reason, List.of(alerts), START, null));
  }

  static DeliveryResult send(Receiver receiver, Notification notification) {
    return receiver
        .send(notification)
        .toCompletableFuture()
        .orTimeout(Await.LIMIT.toSeconds(), TimeUnit.SECONDS)
        .join();
  }

  DeliveryResult tryOut(ReceiverSettings settings) {
    return send(receivers.create(settings), Notification.trial(settings.name(), START, null));
  }
}
