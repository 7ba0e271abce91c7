package dev.afterack.server.http;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;

/**
 * The threads for one kind of request, and the queue in front of them. Whatever rate they can serve
 * is allowed, and one kind never waits for another.
 */
final class Backlog {
  private final WorkerExecutor workers;
  private final int limit;
  private final Semaphore places;

  Backlog(Vertx vertx, String name, int threads, int limit) {
    this.workers = vertx.createSharedWorkerExecutor("afterack-" + name, threads);
    this.limit = limit;
    this.places = new Semaphore(limit);
  }

  /** Fails at once, with a 429, if the queue is full. */
  <T> Future<T> run(Callable<T> work) {
    if (!places.tryAcquire()) {
      return Future.failedFuture(
          new HttpProblem(429, limit + " such requests wait for their turn already. Try again."));
    }
    return workers.executeBlocking(work, false).andThen(ended -> places.release());
  }
}
