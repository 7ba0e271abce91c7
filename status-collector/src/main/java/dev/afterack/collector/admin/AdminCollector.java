package dev.afterack.collector.admin;

import dev.afterack.collector.content.Contents;
import dev.afterack.collector.targets.AdminAccess;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.collector.wire.AdminParsers;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Feed;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Polls the admin APIs of a fleet. It is safe for use by many threads. */
public final class AdminCollector implements AutoCloseable {
  private final Duration interval;
  private final String statFilter;
  private final AdminParsers parsers;
  private final Transport transport;
  private final Admission firstPolls;
  private final Admission laterPolls;
  private final Set<AdminWatch> watches = new HashSet<>();
  private volatile BooleanSupplier isBehind = () -> false;
  private boolean closed;

  /**
   * Prepares to poll; {@link #watch} starts it.
   *
   * @param statFilter an RE2 alternation over Envoy's dotted names, for the counters and gauges
   *     that the evidence must hold beside the poll's own signals; it may be empty
   * @throws IllegalArgumentException if the interval is not positive or the filter is malformed
   */
  public AdminCollector(Vertx vertx, Contents contents, Duration interval, String statFilter) {
    this(vertx, contents, interval, statFilter, Limits.DEFAULT);
  }

  AdminCollector(
      Vertx vertx, Contents contents, Duration interval, String statFilter, Limits limits) {
    if (interval.isNegative() || interval.isZero()) {
      throw new IllegalArgumentException("interval: " + interval + " (expected: above zero)");
    }
    this.interval = interval;
    this.statFilter = Pattern.compile(statFilter).pattern();
    this.parsers = new AdminParsers(contents);
    this.transport = new Transport(vertx, limits);
    // A first poll reads everything.
    this.firstPolls = new Admission(transport, 8, () -> isBehind.getAsBoolean());
    this.laterPolls =
        new Admission(transport, 32 * Runtime.getRuntime().availableProcessors(), () -> false);
  }

  /**
   * Starts polling an address. The listener is called after every poll, off the event loop and in
   * order; the next poll waits for it. After a failure it gets the last good evidence too.
   *
   * @throws IllegalStateException if this collector is closed
   */
  public synchronized AdminWatch watch(
      AdminAddress address, Consumer<Feed<AdminEvidence>> listener) {
    if (closed) {
      throw new IllegalStateException("the collector is closed");
    }
    AdminConnection connection = new AdminConnection(transport, address);
    Poller poller = new Poller(connection, parsers, statFilter);
    AdminWatch watch =
        new AdminWatch(
            transport,
            firstPolls,
            laterPolls,
            connection,
            poller,
            interval,
            listener,
            this::forget);
    watches.add(watch);
    watch.start();
    return watch;
  }

  /** Sets the credentials of all watches, present and future, from their next request on. */
  public void use(AdminAccess access) {
    transport.use(access);
  }

  /**
   * No first poll begins while the listeners have so much left to do that its answer would grow
   * old.
   */
  public void holdBackWhile(BooleanSupplier listenersAreBehind) {
    isBehind = listenersAreBehind;
  }

  private synchronized void forget(AdminWatch watch) {
    watches.remove(watch);
  }

  /** Closes every watch, and leaves Vert.x running. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      List.copyOf(watches).forEach(AdminWatch::close);
      transport.close();
    }
  }
}
