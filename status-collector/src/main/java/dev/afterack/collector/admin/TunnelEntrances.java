package dev.afterack.collector.admin;

import dev.afterack.collector.targets.Tunnel;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Joins the HTTP client to tunnels. Vert.x speaks HTTP only over sockets, so each connection gets a
 * Unix socket in a directory that only this user can enter. Both are gone once it is connected.
 */
public final class TunnelEntrances {
  private final Vertx vertx;

  public TunnelEntrances(Vertx vertx) {
    this.vertx = vertx;
  }

  /**
   * Call on the event loop.
   *
   * @param dial connects to the entrance
   * @param onFailure hears why the tunnel broke, before the connection closes
   */
  public <T> Future<T> connect(
      Tunnel tunnel, Function<SocketAddress, Future<T>> dial, Consumer<Throwable> onFailure) {
    return vertx
        .executeBlocking(TunnelEntrances::privateDirectory, false)
        .compose(directory -> connect(directory.resolve("s"), tunnel, dial, onFailure));
  }

  private <T> Future<T> connect(
      Path file,
      Tunnel tunnel,
      Function<SocketAddress, Future<T>> dial,
      Consumer<Throwable> onFailure) {
    SocketAddress entrance = SocketAddress.domainSocketAddress(file.toString());
    NetServer server = vertx.createNetServer();
    AtomicBoolean entered = new AtomicBoolean();
    server.connectHandler(
        socket -> {
          if (entered.getAndSet(true)) {
            socket.close();
          } else {
            // Closing the server would close this socket too.
            carry(tunnel, socket, onFailure).onComplete(unused -> server.close());
          }
        });
    return Future.succeededFuture()
        .compose(unused -> server.listen(entrance))
        .compose(unused -> dial.apply(entrance))
        .onFailure(unused -> server.close())
        .eventually(() -> vertx.executeBlocking(() -> remove(file), false));
  }

  private static Future<Void> carry(
      Tunnel tunnel, NetSocket socket, Consumer<Throwable> onFailure) {
    socket.pause().exceptionHandler(error -> {});
    return Future.succeededFuture()
        .compose(unused -> tunnel.carry(socket))
        .onFailure(onFailure::accept)
        .eventually(() -> socket.close());
  }

  private static Path privateDirectory() {
    try {
      // On POSIX its mode is 0700.
      return Files.createTempDirectory("afterack");
    } catch (IOException e) {
      throw new Tunnel.Failure(
          "A tunnel needs a writable " + System.getProperty("java.io.tmpdir") + ".", false);
    }
  }

  private static boolean remove(Path file) throws IOException {
    Files.deleteIfExists(file);
    return Files.deleteIfExists(file.getParent());
  }
}
