package dev.afterack.alerts.receivers;

import dev.afterack.alerts.Alert;
import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.Notification;
import dev.afterack.alerts.Receiver;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;

/** What the tests of receivers share. */
abstract class ReceiverFixture {
  static final Instant START = Instant.parse("2026-03-01T03:00:00Z");
  static final Instant NOW = START.plusSeconds(60);
  static final String DASHBOARD = "https://afterack.example/";

  final Vertx vertx = Vertx.vertx();
  final Receivers receivers = new Receivers(vertx, Clock.fixed(NOW, ZoneOffset.UTC), Map.of());
  final FakeService service = new FakeService(vertx);

  @AfterEach
  void close() {
    receivers.close();
    vertx.close().await();
  }

  DeliveryResult send(ReceiverSettings settings, Notification notification) {
    return send(receivers.create(settings), notification);
  }

  static DeliveryResult send(Receiver receiver, Notification notification) {
    return receiver.send(notification).toCompletableFuture().orTimeout(60, TimeUnit.SECONDS).join();
  }

  static Alert alert(String name, Severity severity) {
    return new Alert(
        "id-" + name.hashCode(),
        "secret-not-loaded",
        new ResourceKey(ResourceType.SECRET, name),
        Map.of("zone", "a"),
        severity,
        "The key of " + name + " does not match, so new connections get the old certificate.",
        "Send the matching key.",
        3,
        120,
        List.of("edge-1", "edge-2", "edge-3"),
        START,
        null,
        DASHBOARD + "?code=secret-not-loaded&type=secret");
  }

  /** With this text wherever a proxy or a user has a say. */
  static Alert filledWith(String text, int number) {
    return new Alert(
        "id-" + number,
        "config-rejected",
        new ResourceKey(ResourceType.CLUSTER, text),
        Map.of(text, text),
        Severity.ERROR,
        text,
        text,
        2000,
        2000,
        Collections.nCopies(Alert.MAX_PROXIES, text),
        START,
        null,
        DASHBOARD);
  }

  static Alert resolved(Alert a) {
    return new Alert(
        a.id(),
        a.code(),
        a.resource(),
        a.labels(),
        a.severity(),
        a.message(),
        a.fix(),
        a.affected(),
        a.total(),
        a.proxies(),
        a.startsAt(),
        NOW,
        a.link());
  }

  static Notification notification(Notification.Reason reason, Alert... alerts) {
    return new Notification("n-1", "ops", "g-1", reason, List.of(alerts), NOW, DASHBOARD);
  }

  static Notification firing() {
    return notification(Notification.Reason.NEW, alert("shop", Severity.ERROR));
  }
}
