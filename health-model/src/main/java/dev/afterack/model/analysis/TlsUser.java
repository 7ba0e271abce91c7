package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.graph.Graph;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One TLS context in a listener or cluster. Once loaded, it is one entry of {@code /certs}.
 *
 * @param leaves the secrets that hold its certificates
 * @param authority the secret that holds its validation context
 * @param secrets all that it waits for before it loads anything
 * @param own the certificates and the CA bundle that it holds or names itself, outside any secret
 * @param place its {@code common_tls_context}
 */
public record TlsUser(
    List<String> leaves,
    @Nullable String authority,
    List<String> secrets,
    List<TlsMaterial> own,
    Place place) {
  public static final Predicate<Content> ANY = content -> !in(content).isEmpty();

  private static final String COMBINED = "combined_validation_context";
  private static final String AUTHORITY_SECRET = "validation_context_sds_secret_config";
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
            .at(AUTHORITY_SECRET, "name")
            .textOr(common.at(COMBINED, AUTHORITY_SECRET, "name").text());
    Place context = place.parent();
    String ticketKeys =
        context == null
            ? ""
            : context.value().at("session_ticket_keys_sds_secret_config", "name").text();
    List<String> secrets =
        Stream.concat(leaves.stream(), Stream.of(authority, ticketKeys))
            .filter(name -> !name.isEmpty())
            .distinct()
            .toList();
    List<TlsMaterial> own =
        Stream.concat(
                common.get("tls_certificates").items().stream().map(TlsMaterial::leaf),
                Stream.of(TlsMaterial.bundle(validationIn(common))))
            .flatMap(Optional::stream)
            .toList();
    return new TlsUser(leaves, authority.isEmpty() ? null : authority, secrets, own, place);
  }

  private static Value validationIn(Value common) {
    return common.has(COMBINED)
        ? common.at(COMBINED, "default_validation_context")
        : common.get("validation_context");
  }

  /** One field of its validation context, into which Envoy merges the secret's. */
  public Value validation(Graph graph, String field) {
    Content secret =
        authority == null ? null : graph.content(new ResourceKey(ResourceType.SECRET, authority));
    Value fromSecret =
        secret == null ? Value.ABSENT : secret.tree().at("validation_context", field);
    return fromSecret.isPresent() ? fromSecret : validationIn(place.value()).get(field);
  }

  /** Whether each handshake picks its certificate from several. */
  boolean hasChoice() {
    return leaves.size() > 1 || place.value().has("custom_tls_certificate_selector");
  }

  /** Whether it lets in a peer that fails verification. */
  public boolean acceptsUntrusted(Graph graph) {
    return validation(graph, "trust_chain_verification").text().equals("ACCEPT_UNTRUSTED");
  }

  /** Whether {@code /certs} surely lists it. Older Envoys leave QUIC out. */
  boolean isListedBy(EnvoyProcess process) {
    String type = place.extensionType();
    return !type.contains(".quic.") || (type.contains("Downstream") && process.isAtLeast(1, 40));
  }
}
