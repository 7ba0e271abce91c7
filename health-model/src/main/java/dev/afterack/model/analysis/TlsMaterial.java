package dev.afterack.model.analysis;

import dev.afterack.model.content.Certificate;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the config shows of one leaf certificate or one CA bundle.
 *
 * @param path the file that holds it; empty if it is inline, which an SDS secret's files are too
 * @param certificates the leaf alone, or the whole bundle; empty unless inline and readable
 * @param isDamaged whether it is inline, and some or all of it is no certificate
 * @param asksForWatch whether it has a {@code watched_directory}
 * @param firstId names its first certificate by what {@code /certs} shows too; empty if it has none
 * @param wholeId the same for all of its certificates
 */
public record TlsMaterial(
    boolean isAuthority,
    String path,
    List<Certificate> certificates,
    boolean isDamaged,
    boolean asksForWatch,
    String firstId,
    String wholeId) {
  private static final Function<Value, Optional<TlsMaterial>> IN_SECRET =
      secret ->
          leaf(secret.get("tls_certificate")).or(() -> bundle(secret.get("validation_context")));

  /** Empty for generic secrets, session ticket keys and bare validation rules. */
  public static Optional<TlsMaterial> inSecret(Content secret) {
    return secret.derived(IN_SECRET);
  }

  /** Empty also where there is no secret. */
  public static List<Certificate> certificatesIn(@Nullable Content secret) {
    return Optional.ofNullable(secret)
        .flatMap(TlsMaterial::inSecret)
        .map(TlsMaterial::certificates)
        .orElse(List.of());
  }

  static Optional<TlsMaterial> leaf(Value pair) {
    return pair.isPresent()
        ? Optional.of(read(false, pair, "certificate_chain"))
        : Optional.empty();
  }

  static Optional<TlsMaterial> bundle(Value validation) {
    return validation.has("trusted_ca") && !validation.has("custom_validator_config")
        ? Optional.of(read(true, validation, "trusted_ca"))
        : Optional.empty();
  }

  private static TlsMaterial read(boolean isAuthority, Value message, String field) {
    Value data = message.get(field);
    List<Certificate> all = Certificate.in(data);
    return of(
        isAuthority,
        data.get("filename").text(),
        isAuthority || all.isEmpty() ? all : List.of(all.get(0)),
        data.has(Value.UNDECODED) || (data.has(Value.CERTIFICATES) && all.isEmpty()),
        message.has("watched_directory") || data.has("watched_directory"));
  }

  static TlsMaterial of(
      boolean isAuthority, String path, List<Certificate> all, boolean damaged, boolean watched) {
    String first = id(isAuthority, all.stream().limit(1).toList());
    String whole = all.size() > 1 ? id(isAuthority, all) : first;
    return new TlsMaterial(isAuthority, path, all, damaged, watched, first, whole);
  }

  /** Private CAs reuse serials, so validity counts too. */
  private static String id(boolean isAuthority, List<Certificate> certificates) {
    List<String> facts =
        certificates.stream()
            .map(each -> each.serial() + " " + each.notBefore() + " " + each.notAfter())
            .distinct()
            .sorted()
            .toList();
    return facts.isEmpty() ? "" : Content.digestOf(isAuthority + " " + facts);
  }

  /** The certificate whose expiry ends its use: a bundle works while any of its CAs is valid. */
  public Optional<Certificate> lastToExpire() {
    return certificates.stream().max(Comparator.comparing(Certificate::notAfter));
  }
}
