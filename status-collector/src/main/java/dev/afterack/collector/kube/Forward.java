package dev.afterack.collector.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import dev.afterack.collector.targets.Tunnel;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One port-forward, over the kubelet's WebSocket protocol: each message starts with its channel,
 * and each channel with the port. Its state belongs to the pollers' event loop.
 */
final class Forward implements WebSocket.Listener {
  private static final String PROTOCOL = "v4.channel.k8s.io";
  private static final byte DATA = 0;
  private static final byte ERROR = 1;
  private static final int PORT_BYTES = 2;
  private static final int NORMAL_CLOSE = 1000;
  private static final Buffer LAST_CHUNK = Buffer.buffer("\r\n0\r\n\r\n");
  private static final long QUIET_AFTER_LAST_CHUNK = Duration.ofMillis(100).toNanos();
  private static final long QUIET_OTHERWISE = Duration.ofSeconds(2).toNanos();

  private final ApiServer api;
  private final ByteBudget.Account account;
  private final Pod pod;
  private final NetSocket poller;
  private final Context loop;
  private final Promise<Void> ended = Promise.promise();
  private final int[] portBytesLeft = {PORT_BYTES, PORT_BYTES};
  private @Nullable WebSocket stream;
  private boolean answering;
  private long idleFromNanos;

  Forward(ApiServer api, ByteBudget.Account account, Pod pod, NetSocket poller, Context loop) {
    this.account = account;
    this.api = api;
    this.pod = pod;
    this.poller = poller;
    this.loop = loop;
    poller.closeHandler(unused -> close());
    ended.future().onComplete(unused -> hangUp());
  }

  Future<Void> ended() {
    return ended.future();
  }

  void open() {
    String path =
        "/api/v1/namespaces/%s/pods/%s/portforward?ports=%d"
            .formatted(pod.namespace(), pod.name(), pod.port());
    var right = new ApiServer.Right("get and create", "pods/portforward", pod.namespace());
    Future.succeededFuture()
        .compose(
            unused -> Future.fromCompletionStage(api.connect(path, PROTOCOL, right, this), loop))
        .onFailure(
            error -> fail(String.valueOf(Throwables.getRootCause(error).getMessage()), false));
  }

  /** For how long it has been between answers; not above zero while one is on its way. */
  long idleNanos(long now) {
    return answering && !poller.writeQueueFull() ? now - idleFromNanos : 0;
  }

  void close() {
    ended.tryComplete();
  }

  @Override
  public void onOpen(WebSocket opened) {
    loop.runOnContext(
        unused -> {
          stream = opened;
          if (ended.future().isComplete()) {
            hangUp();
            return;
          }
          poller.handler(
              request -> {
                answering = false;
                api.count(account, request.length());
                opened.send(
                    ByteBuffer.wrap(
                        Buffer.buffer().appendByte(DATA).appendBuffer(request).getBytes()));
              });
          poller.resume();
        });
  }

  @Override
  public void onMessage(WebSocket from, ByteBuffer message) {
    byte[] bytes = new byte[message.remaining()];
    message.get(bytes);
    api.count(account, bytes.length);
    loop.runOnContext(unused -> receive(bytes).onComplete(written -> from.request()));
  }

  private Future<Void> receive(byte[] message) {
    if (message.length == 0 || (message[0] != DATA && message[0] != ERROR)) {
      return Future.succeededFuture();
    }
    int skipped = Math.min(portBytesLeft[message[0]], message.length - 1);
    portBytesLeft[message[0]] -= skipped;
    Buffer payload = Buffer.buffer(message).slice(1 + skipped, message.length);
    if (payload.length() == 0 || ended.future().isComplete()) {
      return Future.succeededFuture();
    }
    if (message[0] == ERROR) {
      String said = payload.toString(UTF_8);
      boolean refused = said.toLowerCase(Locale.ROOT).contains("connection refused");
      fail(
          refused
              ? "Nothing listens there. Is Envoy running, with its admin API on that port?"
              : "The kubelet says: " + KubeException.quote(said) + ".",
          refused);
      return Future.succeededFuture();
    }
    int end = payload.length();
    boolean last = payload.slice(Math.max(0, end - LAST_CHUNK.length()), end).equals(LAST_CHUNK);
    answering = true;
    idleFromNanos = System.nanoTime() + (last ? QUIET_AFTER_LAST_CHUNK : QUIET_OTHERWISE);
    return poller.write(payload);
  }

  @Override
  public void onClose(WebSocket from, int code, String reason) {
    loop.runOnContext(unused -> close());
  }

  @Override
  public void onError(WebSocket from, Throwable error) {
    loop.runOnContext(unused -> fail("The connection through the API server broke.", false));
  }

  void fail(String why, boolean refused) {
    ended.tryFail(
        new Tunnel.Failure(
            "The port-forward to port %d of pod %s failed. %s"
                .formatted(pod.port(), pod.fullName(), why),
            refused));
  }

  private void hangUp() {
    if (stream != null) {
      stream.sendClose(NORMAL_CLOSE, "");
    }
  }
}
