package dev.afterack.controlplane;

import com.google.protobuf.Any;
import io.envoyproxy.controlplane.server.DiscoveryServerCallbacks;
import io.envoyproxy.envoy.config.core.v3.Node;
import io.envoyproxy.envoy.service.discovery.v3.DeltaDiscoveryRequest;
import io.envoyproxy.envoy.service.discovery.v3.DeltaDiscoveryResponse;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryRequest;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryResponse;
import io.envoyproxy.envoy.service.discovery.v3.Resource;
import io.grpc.Context;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Writes one discovery server's traffic into ledgers. Nothing here throws, or redacts resources.
 */
final class RecordingCallbacks implements DiscoveryServerCallbacks {
  private static final Logger logger = Logger.getLogger(ClientStatus.class.getName());

  private final Map<Long, XdsStream> byId = new ConcurrentHashMap<>();
  private final AtomicBoolean warned = new AtomicBoolean();
  private final OpenStreams streams;
  private final Intent.Source intents;
  private final ContentsPool pool;
  private final Clock clock;

  RecordingCallbacks(OpenStreams streams, Intent.Source intents, ContentsPool pool, Clock clock) {
    this.streams = streams;
    this.intents = intents;
    this.pool = pool;
    this.clock = clock;
  }

  @Override
  public void onStreamOpen(long streamId, String typeUrl) {
    byId.put(streamId, streams.open(typeUrl));
    // The server ends some streams without a callback, such as delta ADS without a type URL.
    Context.current().addListener(context -> close(streamId), Runnable::run);
  }

  @Override
  public void onStreamClose(long streamId, String typeUrl) {
    close(streamId);
  }

  @Override
  public void onStreamCloseWithError(long streamId, String typeUrl, Throwable error) {
    close(streamId);
  }

  @Override
  public void onV3StreamRequest(long streamId, DiscoveryRequest request) {
    record(
        streamId,
        stream -> {
          String typeUrl = stream.typeUrl(request.getTypeUrl());
          boolean resumes =
              !stream.ledgers.containsKey(typeUrl) && !request.getVersionInfo().isEmpty();
          TypeLedger ledger =
              stream.ledgers.computeIfAbsent(typeUrl, type -> new TypeLedger(type, request));
          ledger.requested(request, clock.instant());
          streams.heard(stream, ledger);
          if (stream.node == null && request.hasNode()) {
            stream.node = request.getNode();
          }
          Node node = stream.node;
          if (resumes && node != null) {
            ledger.noteIntent(intents.find(node, ledger.subscription()));
          }
        });
  }

  @Override
  public void onV3StreamDeltaRequest(long streamId, DeltaDiscoveryRequest request) {
    record(
        streamId,
        stream -> {
          TypeLedger ledger =
              stream.ledgers.computeIfAbsent(
                  stream.typeUrl(request.getTypeUrl()), type -> new TypeLedger(type, request));
          ledger.requested(request, clock.instant());
          streams.heard(stream, ledger);
          if (stream.node == null && request.hasNode()) {
            stream.node = request.getNode();
          }
        });
  }

  @Override
  public void onV3StreamResponse(
      long streamId, DiscoveryRequest request, DiscoveryResponse response) {
    record(
        streamId,
        stream -> {
          TypeLedger ledger = stream.ledgers.get(stream.typeUrl(response.getTypeUrl()));
          if (ledger == null) {
            return;
          }
          String version = response.getVersionInfo();
          Map<String, Delivery> deliveries = new HashMap<>();
          for (Any resource : response.getResourcesList()) {
            Contents contents = pool.sent(resource);
            deliveries.put(contents.name(), new Delivery(contents, version));
          }
          ledger.sent(
              response.getNonce(),
              version,
              request.getResourceNamesList(),
              deliveries,
              clock.instant());
        });
  }

  @Override
  public void onV3StreamDeltaResponse(
      long streamId, DeltaDiscoveryRequest request, DeltaDiscoveryResponse response) {
    record(
        streamId,
        stream -> {
          TypeLedger ledger = stream.ledgers.get(stream.typeUrl(response.getTypeUrl()));
          if (ledger == null) {
            return;
          }
          String version = response.getSystemVersionInfo();
          Map<String, Delivery> deliveries = new HashMap<>();
          for (String name : response.getRemovedResourcesList()) {
            deliveries.put(name, new Delivery(null, version));
          }
          for (Resource resource : response.getResourcesList()) {
            // Without contents it is a heartbeat, which changes nothing.
            if (resource.hasResource()) {
              deliveries.put(
                  resource.getName(),
                  new Delivery(pool.sent(resource.getResource()), resource.getVersion()));
            }
          }
          ledger.sent(response.getNonce(), version, List.of(), deliveries, clock.instant());
        });
  }

  private void close(long streamId) {
    XdsStream stream = byId.remove(streamId);
    if (stream != null) {
      streams.close(stream);
    }
  }

  private void record(long streamId, Consumer<XdsStream> change) {
    XdsStream stream = byId.get(streamId);
    if (stream == null) {
      return;
    }
    try {
      change.accept(stream);
    } catch (RuntimeException | LinkageError e) {
      // A ledger with a gap could claim an ACK that never came, so the stream goes unreported.
      close(streamId);
      logger.log(
          warned.getAndSet(true) ? Level.FINE : Level.WARNING,
          "CSDS leaves out xDS stream " + streamId + ", which is served as before",
          e);
    }
  }
}
