package dev.afterack.alerts;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps what it is sent, and answers as it is told to. */
final class ScriptedReceiver implements Receiver {
  final List<Notification> attempts = new CopyOnWriteArrayList<>();
  final List<Notification> accepted = new CopyOnWriteArrayList<>();
  volatile Function<Notification, DeliveryResult> answer =
      unused -> DeliveryResult.delivered("200");
  volatile boolean hangs;
  @Nullable Duration refreshEvery;
  private final String name;

  ScriptedReceiver(String name) {
    this.name = name;
  }

  void setUp(boolean up) {
    answer = unused -> up ? DeliveryResult.delivered("200") : DeliveryResult.retry("503");
  }

  /** Each accepted message, such as {@code new firing a b} or {@code resolved firing b -a}. */
  List<String> heard() {
    return accepted.stream()
        .map(
            each ->
                each.reason().word()
                    + " "
                    + each.status().word()
                    + each.alerts().stream()
                        .map(ScriptedReceiver::brief)
                        .collect(Collectors.joining()))
        .toList();
  }

  private static String brief(Alert alert) {
    return (alert.status() == Alert.Status.FIRING ? " " : " -")
        + (alert.resource().name().isEmpty() ? alert.code() : alert.resource().name());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public CompletionStage<DeliveryResult> send(Notification notification) {
    attempts.add(notification);
    if (hangs) {
      return new CompletableFuture<>();
    }
    DeliveryResult result = answer.apply(notification);
    if (result.kind() == DeliveryResult.Kind.DELIVERED) {
      accepted.add(notification);
    }
    return CompletableFuture.completedFuture(result);
  }

  @Override
  public @Nullable Duration refreshEvery() {
    return refreshEvery;
  }
}
