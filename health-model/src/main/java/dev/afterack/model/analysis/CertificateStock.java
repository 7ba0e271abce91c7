package dev.afterack.model.analysis;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Node;
import dev.afterack.model.inventory.CertificateItem;
import dev.afterack.model.inventory.CertificateItem.Kind;
import dev.afterack.model.inventory.CertificateItem.Source;
import dev.afterack.model.inventory.CertificateItem.State;
import dev.afterack.model.inventory.Users;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sets what each TLS context was given beside what it is shown to hold. */
final class CertificateStock {
  private record Named(ResourceKey secret, Kind kind) {}

  /** Material outside SDS that is the same for several contexts. */
  private record Shared(Kind kind, String path, String heldId, boolean isSuperseded) {}

  private static final Function<Graph, Map<Named, Users>> USERS = CertificateStock::usersOfSecrets;

  private final Stocktaking stock;
  private final Set<ResourceKey> notLoaded;
  private final Scene scene;
  private final TlsInventory tls;
  private final Map<ResourceKey, HeldCertificate> bySecret = new HashMap<>();
  private final Map<Shared, List<HeldCertificate>> outsideSds = new LinkedHashMap<>();

  CertificateStock(Stocktaking stock) {
    this.stock = stock;
    this.notLoaded =
        stock
            .findingsOf(FindingCode.SECRET_NOT_LOADED, FindingCode.SECRET_ROTATION_FAILED)
            .keySet();
    this.scene = stock.scene();
    this.tls = TlsInventory.of(scene);
    for (HeldCertificate each : HeldCertificates.of(scene)) {
      if (each.secret() != null) {
        bySecret.putIfAbsent(each.secret(), each);
      } else {
        TlsMaterial material = Objects.requireNonNullElse(each.held(), each.configured());
        Kind kind = material.isAuthority() ? Kind.CA : Kind.LEAF;
        Shared shared =
            new Shared(kind, each.configured().path(), material.wholeId(), each.isSuperseded());
        outsideSds.computeIfAbsent(shared, key -> new ArrayList<>()).add(each);
      }
    }
  }

  List<CertificateItem> items() {
    List<CertificateItem> items = new ArrayList<>();
    scene
        .graph()
        .derived(USERS)
        .forEach((named, users) -> ofSecret(named, users).ifPresent(items::add));
    outsideSds.forEach((shared, holders) -> items.add(outsideSds(shared, holders)));
    return items;
  }

  /** From the references, since a secret that never came is in no dump. */
  private static Map<Named, Users> usersOfSecrets(Graph graph) {
    Map<Named, Set<ResourceKey>> users = new LinkedHashMap<>();
    for (ResourceType type : List.of(ResourceType.LISTENER, ResourceType.CLUSTER)) {
      for (Node node : graph.nodes(type)) {
        for (Dumped entry : node.entries()) {
          if (entry.phase() != Dumped.Phase.DRAINING) {
            TlsUser.in(entry.content()).stream()
                .flatMap(CertificateStock::secretsOf)
                .forEach(
                    named ->
                        users.computeIfAbsent(named, key -> new LinkedHashSet<>()).add(node.key()));
          }
        }
      }
    }
    Map<Named, Users> counted = new LinkedHashMap<>();
    users.forEach((named, all) -> counted.put(named, Users.of(all)));
    return counted;
  }

  private static Stream<Named> secretsOf(TlsUser user) {
    return Stream.concat(
        user.leaves().stream().map(name -> named(name, Kind.LEAF)),
        Stream.ofNullable(user.authority()).map(name -> named(name, Kind.CA)));
  }

  private static Named named(String secret, Kind kind) {
    return new Named(new ResourceKey(ResourceType.SECRET, secret), kind);
  }

  /** Empty for a validation context that has rules and no CA. */
  private Optional<CertificateItem> ofSecret(Named named, Users users) {
    ResourceKey key = named.secret();
    Dumped active = scene.graph().active(key);
    if (active != null && TlsMaterial.inSecret(active.content()).isEmpty()) {
      return Optional.empty();
    }
    ResourceStatus status = stock.resources().get(key);
    SecretLoad load = SecretLoads.of(scene).get(key);
    boolean counted = load != null && load.result() == SecretLoad.Result.LOADED;
    State state = status == null ? State.PENDING : stateOf(status, counted);
    List<Certificate> dumped =
        load != null
            ? load.delivered().certificates()
            : TlsMaterial.certificatesIn(active == null ? null : active.content());
    List<Certificate> delivered = dumped;
    List<Certificate> loaded = counted || state == State.LOADED ? dumped : List.of();
    if (load != null && load.isFault()) {
      HeldCertificate held = bySecret.get(key);
      loaded = held == null || held.held() == null ? List.of() : held.held().certificates();
    } else if (counted && state == State.NOT_LOADED && status != null) {
      // The dump shows the old one, so only the control plane can tell what the new one is.
      List<Certificate> intended = TlsMaterial.certificatesIn(status.intended());
      delivered = intended.equals(dumped) ? List.of() : intended;
    }
    String reason = status == null ? "Referenced, and not delivered yet." : status.reason();
    return Optional.of(
        new CertificateItem(
            key.name(), Source.SECRET, named.kind(), key, state, reason, delivered, loaded, users));
  }

  private State stateOf(ResourceStatus status, boolean counted) {
    ResourceKey key = status.key();
    if (notLoaded.contains(key)) {
      return State.NOT_LOADED;
    }
    return switch (status.state()) {
      case EFFECTIVE -> State.LOADED;
      case REJECTED, STALE -> State.NOT_LOADED;
      case MISSING -> State.MISSING;
      case PENDING -> State.PENDING;
      case UNVERIFIED -> State.UNVERIFIED;
      // One that has expired, or that peers refuse, fails just because it is loaded.
      case FAILED -> counted ? State.LOADED : isRefuted(key) ? State.NOT_LOADED : State.UNVERIFIED;
    };
  }

  private boolean isRefuted(ResourceKey secret) {
    SecretLoad load = SecretLoads.of(scene).get(secret);
    return load != null && load.isFault();
  }

  private CertificateItem outsideSds(Shared shared, List<HeldCertificate> holders) {
    Users users =
        Users.of(
            holders.stream()
                .map(HeldCertificate::owner)
                .collect(Collectors.toCollection(LinkedHashSet::new)));
    ResourceKey first = users.first().get(0);
    TlsMaterial configured = holders.get(0).configured();
    TlsMaterial held = holders.get(0).held();
    List<TlsMaterial> listed = tls.loadedAs(configured);
    boolean isFile = !shared.path().isEmpty();
    List<Certificate> delivered = configured.certificates();
    State state = State.UNVERIFIED;
    String reason;
    if (scene.admin().tlsContexts() == null) {
      reason = "Only /certs shows what is loaded, and it was not read.";
    } else if (held == null || listed.isEmpty()) {
      reason =
          "This Envoy's /certs does not show it, or not all of it; only a handshake would tell.";
    } else if (shared.isSuperseded()) {
      state = State.NOT_LOADED;
      reason =
          "The file has changed, as a later TLS context shows. Envoy reads it again only when its user changes.";
      delivered =
          listed.stream()
              .max(Comparator.comparing(each -> each.lastToExpire().orElseThrow().notAfter()))
              .orElseThrow()
              .certificates();
    } else if (listed.stream()
                .filter(each -> !isFile || each.wholeId().equals(held.wholeId()))
                .count()
            < holders.size()
        || (isFile && listed.stream().map(TlsMaterial::wholeId).distinct().count() > 1)) {
      reason =
          "/certs cannot show which of its users hold this certificate; only a handshake would tell.";
    } else {
      state = State.LOADED;
      reason =
          isFile
              ? "Loaded, as /certs shows. A later change to the file cannot be seen."
              : "Loaded, as /certs shows.";
    }
    return new CertificateItem(
        isFile ? shared.path() : first.toString(),
        isFile ? Source.FILE : Source.INLINE,
        shared.kind(),
        first,
        state,
        reason,
        delivered,
        held == null || state == State.UNVERIFIED ? List.of() : held.certificates(),
        users);
  }
}
