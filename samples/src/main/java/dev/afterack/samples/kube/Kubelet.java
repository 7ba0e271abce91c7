package dev.afterack.samples.kube;

import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Certificate;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.PemKeyCertOptions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/**
 * Stands in for a kubelet's port-forwarding over WebSocket. Each message starts with its channel, 0
 * for data and 1 for errors, and each channel opens with the port, low byte first.
 */
public final class Kubelet implements AutoCloseable {
  private static final byte DATA = 0;
  private static final byte ERROR = 1;

  private final Vertx vertx =
      Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setUseDaemonThread(true));
  private final NetClient client = vertx.createNetClient();
  private final Address address;
  private final Map<String, String> hosts = new ConcurrentHashMap<>();
  private final AtomicInteger opened = new AtomicInteger();
  private final AtomicInteger open = new AtomicInteger();
  private final LongAdder bytes = new LongAdder();

  Kubelet(Address address) {
    this.address = address;
    Certificate certificate = Certificate.authority("kubelet");
    PemKeyCertOptions pem =
        new PemKeyCertOptions()
            .setCertValue(Buffer.buffer(certificate.pem()))
            .setKeyValue(Buffer.buffer(certificate.keyPem()));
    vertx
        .createHttpServer(
            new HttpServerOptions()
                .setSsl(true)
                .setKeyCertOptions(pem)
                .setWebSocketSubProtocols(List.of("v4.channel.k8s.io")))
        .requestHandler(this::admit)
        .listen(address.port(), address.host())
        .await();
  }

  Address address() {
    return address;
  }

  /** Says which loopback address stands for a pod's own. */
  void host(String namespace, String pod, String host) {
    hosts.put("/portForward/" + namespace + "/" + pod, host);
  }

  /** It then refuses to forward to this pod. */
  public void forget(String namespace, String pod) {
    hosts.remove("/portForward/" + namespace + "/" + pod);
  }

  /** How many forwards were ever asked for. */
  public int opened() {
    return opened.get();
  }

  /** How many are open now. */
  public int open() {
    return open.get();
  }

  /** What the pods have sent through it. */
  public long bytes() {
    return bytes.sum();
  }

  private void admit(HttpServerRequest request) {
    String host = hosts.get(request.path());
    if (host == null) {
      request.response().setStatusCode(404).end("pod does not exist");
    } else {
      request.toWebSocket().onSuccess(stream -> forward(stream, host));
    }
  }

  private void forward(ServerWebSocket stream, String host) {
    int port = Integer.parseInt(stream.query().replace("port=", ""));
    opened.incrementAndGet();
    open.incrementAndGet();
    Future<NetSocket> dialled = client.connect(port, host);
    stream.pause().exceptionHandler(error -> {});
    stream.closeHandler(
        unused -> {
          open.decrementAndGet();
          dialled.onSuccess(NetSocket::close);
        });
    stream.writeBinaryMessage(on(DATA).appendUnsignedShortLE(port));
    stream.writeBinaryMessage(on(ERROR).appendUnsignedShortLE(port));
    dialled
        .onSuccess(
            pod -> {
              pod.handler(
                  sent -> {
                    bytes.add(sent.length());
                    stream.writeBinaryMessage(on(DATA).appendBuffer(sent));
                  });
              pod.exceptionHandler(error -> {}).closeHandler(unused -> stream.close());
              stream.binaryMessageHandler(message -> pod.write(message.slice(1, message.length())));
              stream.resume();
            })
        .onFailure(
            error -> {
              stream.writeBinaryMessage(
                  on(ERROR)
                      .appendString(
                          "error forwarding port " + port + " to pod: " + error.getMessage()));
              stream.resume().close();
            });
  }

  private static Buffer on(byte channel) {
    return Buffer.buffer().appendByte(channel);
  }

  @Override
  public void close() {
    vertx.close().await();
  }
}
