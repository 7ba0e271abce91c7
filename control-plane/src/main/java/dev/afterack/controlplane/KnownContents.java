package dev.afterack.controlplane;

import com.google.common.collect.MapMaker;
import com.google.common.hash.Hashing;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import io.envoyproxy.envoy.service.status.v3.ClientConfig;
import io.envoyproxy.envoy.service.status.v3.ClientConfig.GenericXdsConfig;
import io.envoyproxy.envoy.service.status.v3.ClientStatusRequest;
import io.grpc.ForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An extension of CSDS for callers that poll. A request may list the SHA-256 of contents that the
 * caller has; the answer then names those, and any that it repeats, by their hash. Versions cannot
 * do this, since they reset and are reused.
 */
final class KnownContents {
  private static final String FIELD = "afterack.known_contents";
  private static final String REFERENCE = "afterack.dev/known-contents";
  private static final Metadata.Key<String> OFFER =
      Metadata.Key.of("afterack-known-contents", Metadata.ASCII_STRING_MARSHALLER);
  private static final int HASH_BYTES = 32;

  /** By identity, since contents are pooled. */
  private final Map<Any, ByteString> hashes = new MapMaker().weakKeys().makeMap();

  /** Leaves the answer as it is unless the request asks. */
  List<ClientConfig> abridge(ClientStatusRequest request, List<ClientConfig> configs) {
    var listed = request.getNode().getMetadata().getFieldsMap().get(FIELD);
    if (listed == null) {
      return configs;
    }
    Set<ByteString> known = decode(listed.getStringValue());
    List<ClientConfig> abridged = new ArrayList<>();
    for (ClientConfig config : configs) {
      ClientConfig.Builder shorter = config.toBuilder().clearGenericXdsConfigs();
      for (GenericXdsConfig entry : config.getGenericXdsConfigsList()) {
        ByteString hash =
            entry.hasXdsConfig()
                ? hashes.computeIfAbsent(entry.getXdsConfig(), KnownContents::hash)
                : null;
        shorter.addGenericXdsConfigs(
            hash == null || known.add(hash)
                ? entry
                : entry.toBuilder()
                    .setXdsConfig(Any.newBuilder().setTypeUrl(REFERENCE).setValue(hash))
                    .build());
      }
      abridged.add(shorter.build());
    }
    return abridged;
  }

  private static ByteString hash(Any contents) {
    return ByteString.copyFrom(Hashing.sha256().hashBytes(contents.toByteArray()).asBytes());
  }

  private static Set<ByteString> decode(String text) {
    Set<ByteString> known = new HashSet<>();
    try {
      byte[] bytes = Base64.getDecoder().decode(text);
      for (int at = 0; at + HASH_BYTES <= bytes.length; at += HASH_BYTES) {
        known.add(ByteString.copyFrom(bytes, at, HASH_BYTES));
      }
    } catch (IllegalArgumentException e) {
      throw new NodeMatchers.InvalidMatcherException(
          "node.metadata." + FIELD, "not Base64", "SHA-256 hashes, joined and encoded");
    }
    return known;
  }

  /** Tells callers of the extension, in a response header. */
  static final class Offer implements ServerInterceptor {
    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, R> call, Metadata request, ServerCallHandler<Q, R> next) {
      return next.startCall(
          new ForwardingServerCall.SimpleForwardingServerCall<>(call) {
            @Override
            public void sendHeaders(Metadata headers) {
              headers.put(OFFER, "sha256");
              super.sendHeaders(headers);
            }
          },
          request);
    }
  }
}
