package dev.afterack.model.analysis;

import dev.afterack.model.content.Certificate;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether the clients that a certificate is for might reach a filter chain with another one. */
public final class RivalChains {
  private final Value listener;
  private final String secret;
  private final Certificate certificate;
  private final Function<String, List<Certificate>> certificatesOfSecret;

  public RivalChains(
      Content listener,
      String secret,
      Certificate certificate,
      Function<String, List<Certificate>> certificatesOfSecret) {
    this.listener = listener.tree();
    this.secret = secret;
    this.certificate = certificate;
    this.certificatesOfSecret = certificatesOfSecret;
  }

  /** What some clients may get instead. */
  public record Rival(String serverName, boolean isCertain) {}

  /** For one server name, or if that is null, for those that the certificate is there to serve. */
  public Optional<Rival> find(@Nullable String serverName) {
    List<Value> chains =
        Stream.concat(
                listener.get("filter_chains").items().stream(),
                Stream.of(listener.get("default_filter_chain")))
            .filter(Value::isPresent)
            .toList();
    List<Value> own = chains.stream().filter(chain -> secretsOf(chain).contains(secret)).toList();
    if (own.isEmpty()) {
      return Optional.empty();
    }
    if (!ChainChoice.isPredictable(listener)) {
      return chains.stream()
          .filter(this::servesAnother)
          .filter(this::mayShareClients)
          .findFirst()
          .map(chain -> new Rival("", false));
    }
    ChainChoice choice = new ChainChoice(listener);
    for (String name : serverName != null ? List.of(serverName) : namesOf(own)) {
      List<Value> candidates =
          choice.candidatesFor(seesServerNames() ? name.toLowerCase(Locale.ROOT) : "");
      boolean reached =
          candidates.stream().anyMatch(chain -> isTls(chain) && !servesAnother(chain));
      if (!reached || candidates.stream().anyMatch(this::servesAnother)) {
        return Optional.of(new Rival(name, !reached));
      }
    }
    return Optional.empty();
  }

  /**
   * A chain that names its hosts is for those. One that takes the rest is for the certificate's.
   */
  private List<String> namesOf(List<Value> own) {
    List<String> matched =
        own.stream()
            .flatMap(chain -> chain.at("filter_chain_match", "server_names").items().stream())
            .map(Value::text)
            .toList();
    boolean takesTheRest =
        own.stream().anyMatch(chain -> !chain.get("filter_chain_match").has("server_names"));
    Stream<String> certified =
        certificate.names().stream()
            .filter(name -> !name.startsWith("*"))
            .filter(
                name ->
                    takesTheRest || matched.stream().anyMatch(pattern -> covers(pattern, name)));
    return Stream.concat(matched.stream().map(ChainChoice::example), certified)
        .filter(ChainChoice::isHostName)
        .distinct()
        .toList();
  }

  private boolean seesServerNames() {
    return listener.has("udp_listener_config")
        || listener.get("listener_filters").items().stream()
            .anyMatch(
                filter ->
                    filter.has("config_discovery")
                        || filter.get("typed_config").typeName().endsWith(".TlsInspector"));
  }

  private boolean servesAnother(Value chain) {
    return isTls(chain)
        && !secretsOf(chain).contains(secret)
        && !leavesOf(chain).contains(certificate);
  }

  private boolean mayShareClients(Value chain) {
    List<String> names = leavesOf(chain).stream().flatMap(leaf -> leaf.names().stream()).toList();
    return names.isEmpty()
        || certificate.names().isEmpty()
        || names.stream()
            .anyMatch(
                theirs ->
                    certificate.names().stream()
                        .anyMatch(ours -> covers(theirs, ours) || covers(ours, theirs)));
  }

  private static boolean covers(String pattern, String name) {
    return pattern.equalsIgnoreCase(name)
        || (pattern.startsWith("*") && name.endsWith(pattern.substring(1)));
  }

  private List<Certificate> leavesOf(Value chain) {
    return Stream.concat(
            secretsOf(chain).stream().flatMap(name -> certificatesOfSecret.apply(name).stream()),
            contextOf(chain).get("tls_certificates").items().stream()
                .flatMap(pair -> TlsMaterial.leaf(pair).stream())
                .flatMap(leaf -> leaf.certificates().stream()))
        .toList();
  }

  private static List<String> secretsOf(Value chain) {
    return contextOf(chain).get("tls_certificate_sds_secret_configs").items().stream()
        .map(config -> config.get("name").text())
        .toList();
  }

  private static boolean isTls(Value chain) {
    return contextOf(chain).isPresent();
  }

  /** QUIC, STARTTLS and tap each wrap it in their own way. */
  private static Value contextOf(Value chain) {
    return Place.find(
            chain.get("transport_socket"), place -> place.field().equals("common_tls_context"))
        .stream()
        .map(Place::value)
        .findFirst()
        .orElse(Value.ABSENT);
  }
}
