package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.SecretLoad.Result;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.TlsContext;
import dev.afterack.model.graph.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Joins the secrets dump, which shows what was received, with {@code /certs}, which shows what is
 * loaded. {@code /certs} has no names, so the join counts: a certificate is loaded when it has as
 * many entries as there are TLS contexts that should hold it.
 */
public final class SecretLoads {
  private static final Function<Scene, SecretLoads> ANALYSIS = SecretLoads::new;

  /** A TLS context, the resource that it is in, and whether it surely has an entry in /certs. */
  private record Context(ResourceKey owner, TlsUser user, boolean serves, boolean counts) {}

  private final Scene scene;
  private final List<TlsContext> entries;
  private final Map<String, List<Context>> contextsBySecret = new HashMap<>();
  private final Map<List<String>, List<Context>> contextsByMaterial = new HashMap<>();
  private final Map<List<String>, Integer> entriesByMaterial = new HashMap<>();
  private final Set<List<String>> leftOver = new HashSet<>();
  private final SortedMap<ResourceKey, SecretLoad> loads = new TreeMap<>();

  public static SecretLoads of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private SecretLoads(Scene scene) {
    this.scene = scene;
    this.entries = Objects.requireNonNullElse(scene.admin().tlsContexts(), List.of());
    for (TlsContext entry : entries) {
      entry.leaves().stream()
          .map(leaf -> material(false, List.of(leaf.certificate())))
          .distinct()
          .forEach(this::countEntry);
      countEntry(
          material(
              true, entry.authorities().stream().map(TlsContext.Loaded::certificate).toList()));
    }
    for (ResourceType type : List.of(ResourceType.LISTENER, ResourceType.CLUSTER)) {
      for (Node node : scene.graph().nodes(type)) {
        node.entries()
            .forEach(
                entry ->
                    TlsUser.in(entry.content())
                        .forEach(user -> addContext(node.key(), user, entry.phase().serves())));
      }
    }
    List<Node> secrets = scene.graph().nodes(ResourceType.SECRET);
    for (Node secret : secrets) {
      if (!contextsBySecret.containsKey(secret.key().name())) {
        leftOver.add(materialOf(secret.key().name()));
      }
    }
    secrets.forEach(this::judge);
  }

  public Collection<SecretLoad> all() {
    return loads.values();
  }

  /** The other secrets in the TLS contexts that use a secret. */
  public List<SecretLoad> partners(ResourceKey secret) {
    return contextsBySecret.getOrDefault(secret.name(), List.of()).stream()
        .filter(Context::serves)
        .flatMap(context -> context.user.secrets().stream())
        .filter(name -> !name.equals(secret.name()))
        .distinct()
        .flatMap(name -> Stream.ofNullable(loads.get(secretKey(name))))
        .toList();
  }

  /**
   * The loaded leaves or CA certificates that no dump explains: those that a secret held before.
   */
  public List<Certificate> unexplained(boolean authorities) {
    List<Certificate> found = new ArrayList<>();
    for (TlsContext entry : entries) {
      List<TlsContext.Loaded> loaded = authorities ? entry.authorities() : entry.leaves();
      List<Certificate> inline =
          loaded.stream()
              .filter(each -> each.path().equals("<inline>"))
              .map(TlsContext.Loaded::certificate)
              .toList();
      for (List<Certificate> unit :
          authorities ? List.of(inline) : inline.stream().map(List::of).toList()) {
        List<String> material = material(authorities, unit);
        if (!unit.isEmpty()
            && entriesByMaterial.getOrDefault(material, 0)
                > contextsByMaterial.getOrDefault(material, List.of()).size()) {
          found.addAll(unit);
        }
      }
    }
    return found.stream().distinct().toList();
  }

  /** For each secret whose loaded certificates are known, the one that expires first. */
  public Map<String, Certificate> loadedBySecret() {
    Map<String, Certificate> bySecret = new TreeMap<>();
    for (SecretLoad load : loads.values()) {
      List<Certificate> certificates = load.loaded() > 0 ? load.delivered() : List.of();
      boolean soleFault =
          load.isFault()
              && loads.values().stream()
                      .filter(other -> other.isFault() && other.isAuthority() == load.isAuthority())
                      .count()
                  == 1;
      (certificates.isEmpty() && soleFault ? unexplained(load.isAuthority()) : certificates)
          .stream()
              .min(Comparator.comparing(Certificate::notAfter))
              .ifPresent(first -> bySecret.put(load.key().name(), first));
    }
    return bySecret;
  }

  private void countEntry(List<String> material) {
    entriesByMaterial.merge(material, 1, Integer::sum);
  }

  private void addContext(ResourceKey owner, TlsUser user, boolean serves) {
    // A context loads nothing until all of its secrets have come.
    boolean complete =
        user.secrets().stream()
            .map(SecretLoads::secretKey)
            .allMatch(
                key -> scene.graph().active(key) != null && scene.graph().warming(key) == null);
    Context context = new Context(owner, user, serves, serves && complete && user.isListed());
    user.secrets()
        .forEach(
            name -> contextsBySecret.computeIfAbsent(name, key -> new ArrayList<>()).add(context));
    if (!complete) {
      return;
    }
    Set<List<String>> materials = new HashSet<>();
    user.secrets().forEach(name -> materials.add(materialOf(name)));
    user.inlineLeaves().forEach(leaf -> materials.add(material(false, List.of(leaf))));
    materials.add(material(true, user.inlineAuthorities()));
    materials.forEach(
        material ->
            contextsByMaterial.computeIfAbsent(material, key -> new ArrayList<>()).add(context));
  }

  private static ResourceKey secretKey(String name) {
    return new ResourceKey(ResourceType.SECRET, name);
  }

  private static Value source(Value secret) {
    return secret.has("validation_context")
        ? secret.at("validation_context", "trusted_ca")
        : secret.at("tls_certificate", "certificate_chain");
  }

  private static List<Certificate> delivered(Value secret) {
    List<Certificate> all = Certificate.in(source(secret));
    return secret.has("validation_context") || all.isEmpty() ? all : all.subList(0, 1);
  }

  private List<String> materialOf(String secretName) {
    Content content = scene.graph().content(secretKey(secretName));
    return content == null
        ? List.of()
        : material(content.tree().has("validation_context"), delivered(content.tree()));
  }

  /**
   * What both sides show of some certificates. Private CAs reuse serials, so validity counts too.
   */
  private List<String> material(boolean authority, List<Certificate> certificates) {
    return certificates.stream()
        .limit(authority && listsWholeBundles() ? Long.MAX_VALUE : 1)
        .map(
            each ->
                (authority ? "ca " : "leaf ")
                    + each.serial()
                    + " "
                    + each.notBefore()
                    + " "
                    + each.notAfter())
        .distinct()
        .sorted()
        .toList();
  }

  private boolean listsWholeBundles() {
    return scene.admin().process().isAtLeast(1, 40);
  }

  private void judge(Node node) {
    Dumped active = node.active();
    List<Context> own =
        contextsBySecret.getOrDefault(node.key().name(), List.of()).stream()
            .filter(Context::serves)
            .toList();
    if (active == null || own.isEmpty() || active.phase() == Dumped.Phase.STATIC) {
      return; // Envoy does not start with a bootstrap secret that it cannot load.
    }
    Value secret = active.content().tree();
    boolean isAuthority = secret.has("validation_context");
    if (!secret.has("tls_certificate") && !source(secret).isPresent()) {
      return; // Session ticket keys and bare validation rules hold no certificate.
    }
    List<String> material = materialOf(node.key().name());
    List<Context> holders =
        material.isEmpty() ? own : contextsByMaterial.getOrDefault(material, List.of());
    int expected = (int) holders.stream().filter(Context::counts).count();
    int loaded = material.isEmpty() ? 0 : entriesByMaterial.getOrDefault(material, 0);
    boolean neverRefused = Subscriptions.isKnownZero(scene, node.key(), "update_rejected");
    Result result = Result.UNPROVEN;
    String why = "";
    if (source(secret).has(Value.CERTIFICATES)
        && (material.isEmpty() || (source(secret).has(Value.UNDECODED) && !neverRefused))) {
      result = Result.CORRUPT;
    } else if (scene.admin().tlsContexts() == null) {
      why = "Only /certs shows what is loaded, and it was not read.";
    } else if (material.isEmpty()) {
      why = "The dump shows no certificate to look for in /certs; only a handshake would tell.";
    } else if (own.stream().anyMatch(context -> !holders.contains(context))) {
      why = "A TLS context that uses it still waits for a secret, and loads none until it has all.";
    } else if (loaded < expected) {
      result = Result.NOT_LOADED;
    } else if (loaded == 0
        || (!neverRefused && mayBeMiscounted(material, holders.size(), expected, loaded))) {
      why =
          "/certs may be counting a warming or draining TLS context; a handshake would tell, or the end of draining.";
    } else if (isAuthority
        && !listsWholeBundles()
        && delivered(secret).size() > 1
        && !neverRefused) {
      why = "This Envoy's /certs lists only a bundle's first certificate; Envoy 1.40 lists all.";
    } else {
      result = Result.LOADED;
    }
    List<ResourceKey> users = own.stream().map(Context::owner).distinct().toList();
    loads.put(
        node.key(),
        new SecretLoad(
            node.key(), isAuthority, delivered(secret), users, result, expected, loaded, why));
  }

  /** Whether contexts that serve no new connection could make up the count. */
  private boolean mayBeMiscounted(List<String> material, int holders, int expected, int loaded) {
    return (expected > 1 && loaded < holders) || (leftOver.contains(material) && loaded <= holders);
  }
}
