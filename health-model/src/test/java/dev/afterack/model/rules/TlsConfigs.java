package dev.afterack.model.rules;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.TlsContext;
import java.time.Duration;
import java.util.List;

/** TLS contexts, and what {@code /certs} shows of files. */
final class TlsConfigs {
  private TlsConfigs() {}

  static String listener(String name, String commonContext) {
    return "{name: %s, default_filter_chain: {transport_socket: {typed_config: {common_tls_context: %s}}}}"
        .formatted(name, commonContext);
  }

  static String cluster(String name, String fields, String commonContext) {
    return "{name: %s, %s transport_socket_matches: [{transport_socket: {typed_config: {common_tls_context: %s}}}]}"
        .formatted(name, fields, commonContext);
  }

  static String files(String path, String fields) {
    return "{tls_certificates: [{%s certificate_chain: {filename: %s}}]}".formatted(fields, path);
  }

  static TlsContext loadedFile(String path, Certificate leaf) {
    return new TlsContext(List.of(new TlsContext.Loaded(path, leaf)), List.of());
  }

  /** Its validity, in hours from {@link FakeProxy#START}. */
  static Certificate valid(String serial, long from, long until) {
    return new Certificate(
        serial,
        "",
        FakeProxy.START.plus(Duration.ofHours(from)),
        FakeProxy.START.plus(Duration.ofHours(until)),
        List.of());
  }
}
