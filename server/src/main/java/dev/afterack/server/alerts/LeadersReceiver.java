package dev.afterack.server.alerts;

import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.Notification;
import dev.afterack.alerts.Receiver;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Checks the lease at the last moment, since a frozen process wakes with messages in hand. */
record LeadersReceiver(Receiver receiver, BooleanSupplier leads) implements Receiver {
  @Override
  public String name() {
    return receiver.name();
  }

  @Override
  public CompletionStage<DeliveryResult> send(Notification notification) {
    return leads.getAsBoolean()
        ? receiver.send(notification)
        : CompletableFuture.completedFuture(
            DeliveryResult.retry("This replica's lease has lapsed."));
  }

  @Override
  public @Nullable Duration refreshEvery() {
    return receiver.refreshEvery();
  }
}
