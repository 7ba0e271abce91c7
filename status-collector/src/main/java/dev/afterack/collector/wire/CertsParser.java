package dev.afterack.collector.wire;

import com.google.common.cache.Cache;
import com.google.common.hash.HashCode;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.TlsContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads {@code /certs}. */
final class CertsParser extends JsonAnswer<List<TlsContext>> {
  private static final Pattern SERIAL = Pattern.compile("-?\\p{XDigit}{1,256}");
  private static final List<String> NAME_KINDS = List.of("dns", "uri", "ip_address");

  // A mesh sidecar lists the same certificate once for each cluster.
  private final Map<HashCode, TlsContext> seen = new HashMap<>();
  private final Map<HashCode, Integer> counts = new HashMap<>();

  private final Cache<HashCode, TlsContext> known;

  CertsParser(Cache<HashCode, TlsContext> known) {
    super("certificates", 1);
    this.known = known;
  }

  @Override
  boolean mayLackList() {
    return false;
  }

  @Override
  void take(String field, Json piece) {
    HashCode key = piece.hash(field);
    counts.merge(key, 1, Integer::sum);
    seen.computeIfAbsent(
        key, unused -> known.asMap().computeIfAbsent(key, unknown -> context(piece.kept())));
  }

  private static TlsContext context(Json piece) {
    return new TlsContext(loaded(piece.all("cert_chain")), loaded(piece.all("ca_cert")));
  }

  private static List<TlsContext.Loaded> loaded(List<Json> certificates) {
    List<TlsContext.Loaded> loaded = new ArrayList<>();
    for (Json certificate : certificates) {
      String serial = certificate.get("serial_number").text();
      Instant notBefore = certificate.get("valid_from").time();
      Instant notAfter = certificate.get("expiration_time").time();
      if (SERIAL.matcher(serial).matches() && notBefore != null && notAfter != null) {
        loaded.add(
            new TlsContext.Loaded(
                certificate.get("path").text(),
                new Certificate(serial, "", notBefore, notAfter, names(certificate))));
      }
    }
    return List.copyOf(loaded);
  }

  private static List<String> names(Json certificate) {
    return certificate.all("subject_alt_names").stream()
        .flatMap(name -> NAME_KINDS.stream().map(kind -> name.get(kind).text()))
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** Sorted, since Envoy's order means nothing and can change. */
  @Override
  List<TlsContext> result() {
    return seen.entrySet().stream()
        .sorted(Comparator.comparing(entry -> entry.getValue().toString()))
        .flatMap(
            entry ->
                Collections.nCopies(counts.getOrDefault(entry.getKey(), 0), entry.getValue())
                    .stream())
        .toList();
  }
}
