package dev.afterack.controlplane.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** An HTTP server that the test plays by hand, for the faults that a real one will not commit. */
final class ScriptedServer implements AutoCloseable {
  private static final int PATIENCE_MILLIS = 30_000;

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new ArrayList<>();

  ScriptedServer() throws IOException {
    listener.setSoTimeout(PATIENCE_MILLIS);
  }

  AfterackClient.Builder client() {
    return AfterackClient.builder(
        URI.create("http://127.0.0.1:" + listener.getLocalPort() + "/ops/afterack/"));
  }

  /** Waits for the next request. */
  Exchange next() throws IOException {
    Socket socket = listener.accept();
    sockets.add(socket);
    socket.setSoTimeout(PATIENCE_MILLIS);
    var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    return new Exchange(
        socket, in.lines().takeWhile(line -> !line.isEmpty()).collect(joining("\n", "", "\n")));
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  /** Texts are written with ' for ". */
  record Exchange(Socket socket, String head) {
    Exchange stream() throws IOException {
      return send(
          "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n");
    }

    Exchange send(String text) throws IOException {
      socket.getOutputStream().write(text.replace('\'', '"').getBytes(UTF_8));
      return this;
    }

    Exchange answer(int status, String body) throws IOException {
      send("HTTP/1.1 "
              + status
              + " X\r\nConnection: close\r\nContent-Length: "
              + body.getBytes(UTF_8).length
              + "\r\n\r\n"
              + body)
          .hangUp();
      return this;
    }

    void hangUp() throws IOException {
      socket.close();
    }

    /** Waits for the client to close the connection. */
    boolean clientLeft() throws IOException {
      return socket.getInputStream().read() < 0;
    }
  }
}
