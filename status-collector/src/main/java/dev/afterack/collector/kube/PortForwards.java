package dev.afterack.collector.kube;

import dev.afterack.collector.targets.Tunnel;
import dev.afterack.collector.targets.Turns;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetSocket;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Keeps the number of open port-forwards within a limit. Each stays open between polls, until
 * another needs its place. Its state belongs to the pollers' event loop.
 */
final class PortForwards {
  private static final long RETRY_MILLIS = 50;

  /** Under a poll's own timeout, so that the limit is blamed and not the pod. */
  private static final long MAX_WAIT_MILLIS = 4_000;

  private final Vertx vertx;
  private final ApiServer api;
  private final int limit;
  private final Set<Forward> open = new HashSet<>();
  private final Set<Forward> waiting = new LinkedHashSet<>();
  private boolean retryIsSet;

  PortForwards(Vertx vertx, ApiServer api, int limit) {
    this.vertx = vertx;
    this.api = api;
    this.limit = limit;
  }

  Tunnel to(Pod pod, ByteBudget.Account account) {
    return new Tunnel() {
      @Override
      public Future<Void> carry(NetSocket poller) {
        return enqueue(new Forward(api, account, pod, poller, vertx.getOrCreateContext()));
      }

      @Override
      public Turns turns() {
        return account;
      }
    };
  }

  private Future<Void> enqueue(Forward forward) {
    waiting.add(forward);
    long timer =
        vertx.setTimer(
            MAX_WAIT_MILLIS,
            unused -> {
              if (waiting.contains(forward)) {
                forward.fail(
                    "All " + limit + " port-forwards are busy. Raise kubernetes.maxForwards.",
                    false);
              }
            });
    forward
        .ended()
        .onComplete(
            unused -> {
              vertx.cancelTimer(timer);
              waiting.remove(forward);
              open.remove(forward);
            });
    admit();
    return forward.ended();
  }

  private void admit() {
    while (!waiting.isEmpty() && (open.size() < limit || closeIdlest())) {
      Forward next = waiting.iterator().next();
      waiting.remove(next);
      open.add(next);
      next.open();
    }
    if (!waiting.isEmpty() && !retryIsSet) {
      retryIsSet = true;
      vertx.setTimer(
          RETRY_MILLIS,
          unused -> {
            retryIsSet = false;
            admit();
          });
    }
  }

  private boolean closeIdlest() {
    long now = System.nanoTime();
    Forward idlest =
        Collections.max(open, Comparator.comparingLong(forward -> forward.idleNanos(now)));
    if (idlest.idleNanos(now) <= 0) {
      return false;
    }
    open.remove(idlest);
    idlest.close();
    return true;
  }
}
