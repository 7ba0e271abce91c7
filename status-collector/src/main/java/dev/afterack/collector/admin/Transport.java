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
  private static final int MAX_CHUNK_BYTES = 64 << 10;

  private final Vertx vertx;
  private final Limits limits;
  private final ThreadPoolExecutor workers;
  private final Context loop;
  private final HttpClientAgent client;
  private volatile AdminAccess access = AdminAccess.NONE;

  Transport(Vertx vertx, Limits limits) {
    this.vertx = vertx;
    this.limits = limits;
    int threads = Math.max(4, Runtime.getRuntime().availableProcessors());
    workers =
        new ThreadPoolExecutor(
            threads,
            threads,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            new ThreadFactoryBuilder().setNameFormat("admin-poll-%d").setDaemon(true).build(),
            new ThreadPoolExecutor.DiscardPolicy());
    // Asked for from a thread of ours, so that we never share the caller's context.
    loop = CompletableFuture.supplyAsync(vertx::getOrCreateContext, workers).join();
    client =
        vertx.createHttpClient(
            new HttpClientOptions()
                .setDecompressionSupported(true)
                .setMaxChunkSize(MAX_CHUNK_BYTES));
  }

  Limits limits() {
    return limits;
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
    onLoop(client::close);
  }
}
