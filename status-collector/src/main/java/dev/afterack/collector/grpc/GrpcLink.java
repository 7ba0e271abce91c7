package dev.afterack.collector.grpc;

import dev.afterack.collector.credentials.Credentials;
import dev.afterack.collector.csds.CsdsConnection;
import dev.afterack.collector.targets.AdminAddress;
import java.time.Duration;
import java.util.function.Supplier;

/** The connection to one application, which is made anew when its credentials change. */
final class GrpcLink implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final int MAX_ANSWER_BYTES = 64 << 20;

  private final AdminAddress address;
  private final Supplier<Credentials> wanted;
  private Credentials used;
  private CsdsConnection connection;
  private boolean closed;

  GrpcLink(AdminAddress address, Supplier<Credentials> wanted) {
    this.address = address;
    this.wanted = wanted;
    used = wanted.get();
    connection = new CsdsConnection(address, null, used, TIMEOUT, MAX_ANSWER_BYTES);
  }

  synchronized CsdsConnection current() {
    Credentials now = wanted.get();
    if (!closed && !now.equals(used)) {
      connection.close();
      used = now;
      connection = new CsdsConnection(address, null, used, TIMEOUT, MAX_ANSWER_BYTES);
    }
    return connection;
  }

  @Override
  public synchronized void close() {
    closed = true;
    connection.close();
  }
}
