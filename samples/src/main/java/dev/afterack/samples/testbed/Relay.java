package dev.afterack.samples.testbed;

import java.io.Closeable;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** A TCP relay that stands for the network between Envoy and a server. */
public final class Relay implements AutoCloseable {
  private enum Mode {
    OPEN,
    FROZEN,
    CUT
  }

  private final Address address;
  private final Address target;
  private final ServerSocket listener;
  private final List<Socket> sockets = new ArrayList<>();
  private volatile Mode mode = Mode.OPEN;

  public Relay(Address address, Address target) {
    this.address = address;
    this.target = target;
    try {
      listener = new ServerSocket();
      listener.bind(address.socketAddress());
    } catch (IOException e) {
      throw new TestBedException("the relay cannot listen on " + address, e);
    }
    inBackground(this::acceptAll);
  }

  public Address address() {
    return address;
  }

  /** Passes nothing on any more, not even that a connection was closed. */
  public synchronized void freeze() {
    mode = Mode.FROZEN;
  }

  /** Closes every connection, and each new one at once. */
  public synchronized void cut() {
    mode = Mode.CUT;
    closeConnections();
  }

  /** Closes every connection, and relays new ones. */
  public synchronized void reset() {
    closeConnections();
    mode = Mode.OPEN;
  }

  @Override
  public void close() {
    closeQuietly(listener);
    cut();
  }

  private void acceptAll() {
    while (!listener.isClosed()) {
      try {
        relay(listener.accept());
      } catch (IOException e) {
        // Either the relay was closed, or the target refused this one connection.
      }
    }
  }

  private synchronized void relay(Socket client) throws IOException {
    sockets.add(client);
    if (mode == Mode.CUT) {
      closeConnections();
    } else if (mode == Mode.OPEN) {
      var server = new Socket();
      sockets.add(server);
      try {
        server.connect(target.socketAddress());
      } catch (IOException e) {
        client.close();
        throw e;
      }
      inBackground(() -> copy(client, server));
      inBackground(() -> copy(server, client));
    }
  }

  private void copy(Socket from, Socket to) {
    byte[] buffer = new byte[16_384];
    try {
      to.setTcpNoDelay(true);
      for (int length; (length = from.getInputStream().read(buffer)) >= 0 && mode == Mode.OPEN; ) {
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException e) {
      // A reset ends the connection just as a close does.
    }
    if (mode == Mode.OPEN) {
      closeQuietly(to);
    }
  }

  private void closeConnections() {
    sockets.forEach(Relay::closeQuietly);
    sockets.clear();
  }

  private static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      // It is of no further use either way.
    }
  }

  private static void inBackground(Runnable work) {
    var thread = new Thread(work, "relay");
    thread.setDaemon(true);
    thread.start();
  }
}
