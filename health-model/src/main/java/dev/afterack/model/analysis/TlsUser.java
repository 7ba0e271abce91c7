package dev.afterack.model.analysis;

import dev.afterack.model.content.Certificate;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One TLS context in a listener or cluster. Once loaded, it is one entry of {@code /certs}.
 *
 * @param leaves the secrets that hold its certificates
 * @param authority the secret that holds its CA bundle
 * @param secrets all that it waits for before it loads anything
 * @param place its {@code common_tls_context}
 */
public record TlsUser(
    List<String> leaves, @Nullable String authority, List<String> secrets, Place place) {
  private static final Function<Value, List<TlsUser>> FIND =
      tree ->
          Place.find(tree, place -> place.field().equals("common_tls_context")).stream()
              .map(TlsUser::at)
              .toList();

  public static List<TlsUser> in(Content content) {
    return content.derived(FIND);
  }

  private static TlsUser at(Place place) {
    Value common = place.value();
    List<String> leaves =
        common.get("tls_certificate_sds_secret_configs").items().stream()
            .map(config -> config.get("name").text())
            .toList();
    String authority =
        common
            .at("validation_context_sds_secret_config", "name")
            .textOr(
                common
                    .at(
                        "combined_validation_context",
                        "validation_context_sds_secret_config",
                        "name")
                    .text());
    Place context = place.parent();
    String ticketKeys =
        context == null
            ? ""
            : context.value().at("session_ticket_keys_sds_secret_config", "name").text();
    List<String> secrets =
        Stream.concat(leaves.stream(), Stream.of(authority, ticketKeys))
            .filter(name -> !name.isEmpty())
            .toList();
    return new TlsUser(leaves, authority.isEmpty() ? null : authority, secrets, place);
  }

  /** The leaves that it holds inline, outside SDS. */
  public List<Certificate> inlineLeaves() {
    return place.value().get("tls_certificates").items().stream()
        .flatMap(pair -> Certificate.in(pair.get("certificate_chain")).stream().limit(1))
        .toList();
  }

  /** The CA bundle that it holds inline, outside SDS. */
  public List<Certificate> inlineAuthorities() {
    return authority != null
        ? List.of()
        : Certificate.in(place.value().at("validation_context", "trusted_ca"));
  }

  /** Whether {@code /certs} surely lists it. Older Envoys leave QUIC out. */
  public boolean isListed() {
    return !place.extensionType().contains(".quic.");
  }
}
