package dev.afterack.collector.admin;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.afterack.collector.targets.AdminAccess;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** What all watches share: one HTTP client, one event loop, and the workers that parse. */
final class Transport implements AutoCloseable {
  static final int MAX_CHUNK_BYTES = 16 << 10;

  private final Vertx vertx;
  private final Limits limits;
  private final AnswerRoom room;
  private final ThreadPoolExecutor workers;
  private final ThreadPoolExecutor bulkWorkers;
  private final Context loop;
  private final HttpClientAgent client;
  private volatile AdminAccess access = AdminAccess.NONE;

  Transport(Vertx vertx, Limits limits) {
    this.vertx = vertx;
    this.limits = limits;
    this.room = new AnswerRoom(limits.heapBytes());
    int cores = Runtime.getRuntime().availableProcessors();
    workers = pool("admin-poll-%d", Math.max(4, cores));
    bulkWorkers = pool("admin-bulk-%d", cores);
    // Asked for from a thread of ours, so that we never share the caller's context.
    loop = CompletableFuture.supplyAsync(vertx::getOrCreateContext, workers).join();
    client = vertx.createHttpClient(new HttpClientOptions().setMaxChunkSize(MAX_CHUNK_BYTES));
  }

  private static ThreadPoolExecutor pool(String names, int threads) {
    return new ThreadPoolExecutor(
        threads,
        threads,
        0,
        TimeUnit.SECONDS,
        new LinkedBlockingQueue<>(),
        new ThreadFactoryBuilder().setNameFormat(names).setDaemon(true).build(),
        new ThreadPoolExecutor.DiscardPolicy());
  }

  Limits limits() {
    return limits;
  }

  AnswerRoom room() {
    return room;
  }

  AdminAccess access() {
    return access;
  }

  void use(AdminAccess next) {
    access = next;
  }

  TunnelEntrances tunnels() {
    return new TunnelEntrances(vertx);
  }

  HttpClientAgent client() {
    return client;
  }

  Executor workers() {
    return workers;
  }

  boolean hasIdleWorkers() {
    return workers.getActiveCount() < workers.getCorePoolSize() / 2;
  }

  /** For the rest of large answers, so that the usual poll never queues behind them. */
  Executor bulkWorkers() {
    return bulkWorkers;
  }

  void onLoop(Runnable action) {
    try {
      loop.runOnContext(unused -> action.run());
    } catch (RejectedExecutionException e) {
      // Vert.x has shut down, and the polls end with it.
      workers.shutdown();
    }
  }

  /** Call on the event loop. */
  long after(Duration delay, Runnable action) {
    return vertx.setTimer(Math.max(1, delay.toMillis()), unused -> action.run());
  }

  void cancel(long timer) {
    vertx.cancelTimer(timer);
  }

  @Override
  public void close() {
    workers.shutdown();
    bulkWorkers.shutdown();
    onLoop(client::close);
  }
}
