package dev.afterack.alerts;

import dev.afterack.alerts.Notification.Reason;
import dev.afterack.model.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one receiver's messages to it, one at a time, and backs off when that fails. */
final class Courier {
  private static final Logger log = LoggerFactory.getLogger(Courier.class);

  static final Duration ATTEMPT_TIMEOUT = Duration.ofMinutes(1);
  static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(1);
  private static final Duration FIRST_BACK_OFF = Duration.ofSeconds(1);
  private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);

  private record Attempt(
      Notification notification, CompletableFuture<DeliveryResult> result, Instant startedAt) {}

  private final String name;
  private final Outbox outbox;
  private final RandomGenerator random;
  private final Runnable wake;
  private @Nullable Attempt attempt;
  private Duration backOff = FIRST_BACK_OFF;
  private Instant backOffUntil = Instant.MIN;
  private Instant askedToWaitUntil = Instant.MIN;
  private Instant refreshedAt = Instant.MIN;
  private @Nullable String lastError;
  private @Nullable String lastRefusal;
  private @Nullable Instant lastSuccessAt;
  private long delivered;
  private long failed;
  private long refused;

  /** {@code wake} is run, on any thread, when an attempt has ended. */
  Courier(String name, Changes changes, RandomGenerator random, Runnable wake) {
    this.name = name;
    this.outbox = new Outbox(name, changes);
    this.random = random;
    this.wake = wake;
  }

  Outbox outbox() {
    return outbox;
  }

  void add(Notification notification) {
    outbox.add(notification);
    int dropped = outbox.compact();
    if (dropped > 0) {
      refused += dropped;
      lastRefusal =
          "over "
              + Outbox.LIMIT
              + " messages wait, so the oldest pages that have resolved are dropped";
    }
  }

  /** A reload may have corrected its address or key, so the next attempt need not wait. */
  void endBackOff() {
    backOff = FIRST_BACK_OFF;
    backOffUntil = Instant.MIN;
  }

  void shift(Duration step) {
    backOffUntil = shifted(backOffUntil, step);
    askedToWaitUntil = shifted(askedToWaitUntil, step);
    // Alertmanager was told when the alerts end, by the old clock.
    refreshedAt = Instant.MIN;
    if (attempt != null) {
      attempt =
          new Attempt(attempt.notification(), attempt.result(), attempt.startedAt().plus(step));
    }
  }

  private static Instant shifted(Instant time, Duration step) {
    return time.equals(Instant.MIN) ? time : time.plus(step);
  }

  boolean isSending() {
    return attempt != null;
  }

  /** Takes in the result of the attempt under way, if it has one. */
  void collect(Instant now) {
    if (attempt == null) {
      return;
    }
    Attempt ended = attempt;
    if (ended.result().isDone()) {
      attempt = null;
      settle(ended.notification(), ended.result().join(), now);
    } else if (now.isAfter(ended.startedAt().plus(ATTEMPT_TIMEOUT))) {
      attempt = null;
      settle(
          ended.notification(),
          DeliveryResult.retry("no answer within " + Durations.format(ATTEMPT_TIMEOUT)),
          now);
    }
  }

  /** Starts the next attempt, if one is due and {@code cleared} lets its message go. */
  void dispatch(
      Receiver receiver,
      Predicate<Notification> cleared,
      Supplier<List<Alert>> firing,
      @Nullable String link,
      Instant now) {
    if (attempt != null || now.isBefore(notBefore())) {
      return;
    }
    Notification next = outbox.next();
    if (next != null) {
      if (cleared.test(next)) {
        send(receiver, next, now);
      }
      return;
    }
    Duration every = receiver.refreshEvery();
    if (every != null && !now.isBefore(refreshedAt.plus(every))) {
      List<Alert> alerts = firing.get();
      if (alerts.isEmpty()) {
        refreshedAt = now;
      } else {
        String id = Pager.newId(random);
        send(receiver, new Notification(id, name, id, Reason.REFRESH, alerts, now, link), now);
      }
    }
  }

  ReceiverStatus status(Instant now) {
    return new ReceiverStatus(
        name,
        outbox.size(),
        outbox.oldest(),
        lastError,
        lastSuccessAt,
        now.isBefore(notBefore()) ? notBefore() : null,
        delivered,
        failed,
        refused,
        lastRefusal);
  }

  private Instant notBefore() {
    return backOffUntil.isAfter(askedToWaitUntil) ? backOffUntil : askedToWaitUntil;
  }

  private void send(Receiver receiver, Notification notification, Instant now) {
    CompletableFuture<DeliveryResult> result =
        CompletableFuture.completedFuture(notification)
            .thenCompose(receiver::send)
            .exceptionally(Courier::failure);
    attempt = new Attempt(notification, result, now);
    var unused = result.thenRun(wake);
  }

  /** Only the kind of failure is told, since its message may hold the receiver's URL. */
  private static DeliveryResult failure(Throwable thrown) {
    Throwable cause = thrown.getCause() == null ? thrown : thrown.getCause();
    return DeliveryResult.retry("failed with " + cause.getClass().getSimpleName());
  }

  private void settle(Notification notification, DeliveryResult result, Instant now) {
    boolean arrived = result.kind() == DeliveryResult.Kind.DELIVERED;
    record(notification, result, now);
    if (result.kind() == DeliveryResult.Kind.RETRY) {
      backOffAfter(result, now);
      return;
    }
    endBackOff();
    if (notification.reason() == Reason.REFRESH) {
      refreshedAt = notification.at();
    } else {
      outbox.settle(notification, arrived);
    }
  }

  private void record(Notification notification, DeliveryResult result, Instant now) {
    if (result.kind() == DeliveryResult.Kind.DELIVERED) {
      if (lastError != null) {
        log.info("Receiver {} accepts alerts again", name);
      }
      delivered++;
      lastSuccessAt = now;
      lastError = null;
      return;
    }
    if (result.kind() == DeliveryResult.Kind.REFUSED) {
      refused++;
      lastRefusal =
          result.detail()
              + " ("
              + notification.status().word()
              + " "
              + notification.alerts().get(0).title()
              + ")";
      log.warn(
          "Receiver {} refused message {} for good: {}", name, notification.id(), result.detail());
    } else if (lastError == null) {
      log.warn(
          "Receiver {} did not accept a message, which will be retried: {}", name, result.detail());
    }
    failed++;
    lastError = result.detail();
  }

  private void backOffAfter(DeliveryResult result, Instant now) {
    long half = backOff.toMillis() / 2;
    backOffUntil = now.plusMillis(half + random.nextLong(half + 1));
    backOff = Collections.min(List.of(backOff.multipliedBy(2), LONGEST_BACK_OFF));
    if (result.retryAfter() != null) {
      askedToWaitUntil =
          now.plus(Collections.min(List.of(result.retryAfter(), LONGEST_RETRY_AFTER)));
    }
  }
}
