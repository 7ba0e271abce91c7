package dev.afterack.server.http;

import io.vertx.core.http.HttpConnection;
import io.vertx.ext.web.RoutingContext;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Bounds the connections that wait for a request or for the rest of one. The oldest makes way, so
 * that no number of them can keep a probe from connecting. Thread-safe.
 */
final class IdleConnections {
  /** Twice what a request's URL, headers and body may hold. */
  private static final int HEAP_BYTES_FOR_EACH = 256 << 10;

  static final int LIMIT =
      (int) Math.max(128, Math.min(Runtime.getRuntime().maxMemory() / HEAP_BYTES_FOR_EACH, 4096));

  private final Set<HttpConnection> oldestFirst = new LinkedHashSet<>();
  private final int limit;

  IdleConnections(int limit) {
    this.limit = limit;
  }

  void opened(HttpConnection connection) {
    connection.closeHandler(unused -> remove(connection));
    add(connection);
  }

  /** For a request that has been read whole. */
  void serve(RoutingContext context) {
    HttpConnection connection = context.request().connection();
    remove(connection);
    context.addEndHandler(
        answered -> {
          if (answered.succeeded()) {
            add(connection);
          }
        });
    context.next();
  }

  private synchronized void add(HttpConnection connection) {
    oldestFirst.add(connection);
    if (oldestFirst.size() > limit) {
      HttpConnection oldest = oldestFirst.iterator().next();
      oldestFirst.remove(oldest);
      oldest.close();
    }
  }

  private synchronized void remove(HttpConnection connection) {
    oldestFirst.remove(connection);
  }
}
