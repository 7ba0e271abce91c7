package dev.afterack.samples.testbed;

import io.envoyproxy.controlplane.cache.Resources;
import io.envoyproxy.controlplane.server.exception.RequestException;
import io.envoyproxy.envoy.config.core.v3.Node;
import io.grpc.stub.StreamObserver;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One ADS stream, in front of java-control-plane's handler for it. That handler throws on any type
 * but LDS, RDS, CDS, EDS and SDS, so the others are answered here, through the same callbacks.
 */
abstract class AdsStream<Q, R, S extends Subscription> implements StreamObserver<Q> {
  private static final Executor AFTER_A_PAUSE =
      CompletableFuture.delayedExecutor(250, TimeUnit.MILLISECONDS);

  final AdsService service;
  final Map<String, S> subscriptions = new HashMap<>();

  private final StreamObserver<R> client;
  private @Nullable StreamObserver<Q> handler;
  private @Nullable Xds xds;
  private long id;
  private long nonces;
  private boolean ended;

  AdsStream(AdsService service, StreamObserver<R> client) {
    this.service = service;
    this.client = client;
  }

  abstract StreamObserver<Q> openHandler(StreamObserver<R> responses);

  abstract void handle(Q request, StreamObserver<Q> handler) throws RequestException;

  abstract void noteSent(R response);

  static boolean handlerKnows(String typeUrl) {
    return Resources.V3.TYPE_URLS.contains(typeUrl);
  }

  @Override
  public final void onNext(Q request) {
    synchronized (service.lock) {
      if (handler == null) {
        handler = openHandler(new Responses());
        id = service.latestStreamId();
      }
      try {
        handle(request, handler);
      } catch (RequestException e) {
        handler.onError(e);
      }
    }
  }

  @Override
  public final void onError(Throwable cause) {
    onCompleted();
  }

  @Override
  public final void onCompleted() {
    synchronized (service.lock) {
      ended = true;
      subscriptions.values().forEach(Subscription::cancel);
      if (handler != null) {
        handler.onCompleted();
      }
    }
  }

  final long id() {
    return id;
  }

  final Xds xds(Node node) {
    if (xds == null) {
      xds = service.node(node.getId());
    }
    return xds;
  }

  final String ownNonce() {
    return "own-" + nonces++;
  }

  final void send(R response) {
    noteSent(response);
    client.onNext(response);
  }

  /** Sends what is due: at once, or after a pause if that is a refused response again. */
  final void respond(Subscription subscription, boolean isRetry) {
    if (!isRetry) {
      subscription.sendWhatIsDue();
      return;
    }
    AFTER_A_PAUSE.execute(
        () -> {
          synchronized (service.lock) {
            if (!ended) {
              subscription.sendWhatIsDue();
            }
          }
        });
  }

  private final class Responses implements StreamObserver<R> {
    @Override
    public void onNext(R response) {
      send(response);
    }

    @Override
    public void onError(Throwable cause) {
      client.onError(cause);
    }

    @Override
    public void onCompleted() {
      client.onCompleted();
    }
  }
}
