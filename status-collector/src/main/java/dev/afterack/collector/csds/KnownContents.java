package dev.afterack.collector.csds;

import com.google.common.hash.HashCode;
import com.google.protobuf.Any;
import io.envoyproxy.envoy.service.status.v3.ClientStatusRequest;
import io.grpc.Metadata;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The caller's side of an extension of CSDS that the control-plane library offers. The request
 * lists the SHA-256 of the contents that the caller has, and the answer names those by their hash.
 * It is one request, and rests on no version, so it can miss no change.
 */
final class KnownContents {
  private static final String FIELD = "afterack.known_contents";
  private static final String REFERENCE = "afterack.dev/known-contents";
  private static final Metadata.Key<String> OFFER =
      Metadata.Key.of("afterack-known-contents", Metadata.ASCII_STRING_MARSHALLER);

  /** As Base64, these fit the 4 MiB that a gRPC server takes by default. */
  private static final int MAX_LISTED = 80_000;

  private KnownContents() {}

  static boolean isOfferedIn(Metadata headers) {
    return "sha256".equals(headers.get(OFFER));
  }

  static ClientStatusRequest listedIn(ClientStatusRequest request, Set<HashCode> known) {
    ByteArrayOutputStream hashes = new ByteArrayOutputStream();
    known.stream().limit(MAX_LISTED).forEach(hash -> hashes.writeBytes(hash.asBytes()));
    ClientStatusRequest.Builder listing = request.toBuilder();
    listing
        .getNodeBuilder()
        .getMetadataBuilder()
        .putFields(
            FIELD,
            com.google.protobuf.Value.newBuilder()
                .setStringValue(Base64.getEncoder().encodeToString(hashes.toByteArray()))
                .build());
    return listing.build();
  }

  /** Null if the payload is the contents themselves. */
  static @Nullable HashCode hashIn(Any payload) {
    return payload.getTypeUrl().equals(REFERENCE)
        ? HashCode.fromBytes(payload.getValue().toByteArray())
        : null;
  }
}
