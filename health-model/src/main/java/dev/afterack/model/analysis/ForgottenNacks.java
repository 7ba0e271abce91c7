package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Remembers what Envoy refused over delta xDS. There, the ACK of an unrelated update clears a
 * listener's {@code error_state} and many a control plane's record, and mends nothing.
 */
final class ForgottenNacks {
  private static final Set<ResourceType> TYPES =
      EnumSet.of(
          ResourceType.LISTENER, ResourceType.ROUTE, ResourceType.CLUSTER, ResourceType.ENDPOINTS);
  private static final int MAX_REMEMBERED = 100;
  private static final int MAX_REASON = 500;
  private static final String BEFORE = "refused-from/";

  /**
   * One refused resource.
   *
   * @param live the digest of what the proxy held instead
   * @param intended names the refused contents, if CSDS did
   * @param address the digest of the address that a listener wanted
   */
  private record Refused(String live, String intended, String address, String reason) {
    static Refused parse(String note) {
      String[] parts = note.split("\n", 4);
      return new Refused(parts[0], parts[1], parts[2], parts[3]);
    }

    String toNote() {
      return String.join("\n", live, intended, address, reason);
    }
  }

  private final Scene scene;
  private final ResourceType type;
  private final String prefix;
  private final Map<String, Refused> remembered = new TreeMap<>();

  ForgottenNacks(Scene scene, ResourceType type) {
    this.scene = scene;
    this.type = type;
    this.prefix = "refused/" + type.word() + "/";
  }

  /**
   * Call it at every poll.
   *
   * @param shown the culprits that the evidence shows now, with their reasons
   * @return those that it no longer shows, and that are still not mended
   */
  Map<ResourceKey, String> follow(Map<ResourceKey, String> shown) {
    Map<String, String> noted = scene.notes().under(prefix);
    if ((shown.isEmpty() && noted.isEmpty()) || !TYPES.contains(type) || !scene.usesDelta()) {
      return Map.of();
    }
    boolean withdrawn = type == ResourceType.LISTENER && !noted.isEmpty() && wasWithdrawn();
    Map<ResourceKey, String> forgotten = new TreeMap<>();
    noted.forEach(
        (name, note) -> {
          ResourceKey key = new ResourceKey(type, name);
          Refused refused = Refused.parse(note);
          if (!shown.containsKey(key) && stands(key, refused, withdrawn)) {
            remembered.put(name, refused);
            forgotten.put(key, refused.reason);
          }
        });
    // The dump that still shows the error may be older than the success that withdrew it.
    if (!withdrawn || !scene.admin().unsettled().contains(type)) {
      shown.forEach(this::remember);
    }
    remembered.forEach((name, refused) -> scene.notes().keep(prefix + name, refused.toNote()));
    if (type == ResourceType.LISTENER && !remembered.isEmpty()) {
      IdleResponses.keepCount(scene);
      (noted.isEmpty() ? digestsBeforeChange() : scene.notes().under(BEFORE))
          .forEach((name, digest) -> scene.notes().keep(BEFORE + name, digest));
    }
    return forgotten;
  }

  private void remember(ResourceKey key, String reason) {
    // A cluster that was left warming shows by itself for as long as it lasts.
    boolean lasting = type == ResourceType.CLUSTER && scene.graph().warming(key) != null;
    if (remembered.size() >= MAX_REMEMBERED || lasting) {
      return;
    }
    String address =
        scene.admin().listenerErrors().stream()
            .filter(error -> type == ResourceType.LISTENER && error.name().equals(key.name()))
            .flatMap(error -> Stream.ofNullable(error.attempted()))
            .map(ForgottenNacks::address)
            .findFirst()
            .orElse("");
    Intended intended = scene.intended(key);
    remembered.put(
        key.name(),
        new Refused(
            SideEffects.digest(scene, key),
            intended == null ? "" : identity(intended),
            address,
            Sentences.shortened(reason, MAX_REASON)));
  }

  private boolean stands(ResourceKey key, Refused refused, boolean withdrawn) {
    Intentions intentions = Intentions.of(scene);
    if (scene.graph().knows(type) && !SideEffects.digest(scene, key).equals(refused.live)) {
      return false;
    }
    if (intentions.excludes(key) || intentions.isMet(key)) {
      return false;
    }
    Intended intended = scene.intended(key);
    boolean sameIntent =
        intended != null
            && (refused.intended.isEmpty() || refused.intended.equals(identity(intended)));
    if (intended != null && (intended.content() != null || type != ResourceType.LISTENER)) {
      return sameIntent;
    }
    return type == ResourceType.LISTENER
        ? !withdrawn && !wasReplaced(key, refused)
        : scene.awaitsIntent(type);
  }

  /** Contents that the proxy holds already, or the removal of what it lacks, change nothing. */
  private boolean wasWithdrawn() {
    Map<String, String> before = scene.notes().under(BEFORE);
    boolean rolledBack =
        !before.isEmpty()
            && before.entrySet().stream()
                .allMatch(
                    was ->
                        SideEffects.digest(scene, new ResourceKey(type, was.getKey()))
                            .equals(was.getValue()));
    return rolledBack || IdleResponses.cameSinceKept(scene);
  }

  /** Whether a listener of another name has taken its address. */
  private boolean wasReplaced(ResourceKey key, Refused refused) {
    return !refused.address.isEmpty()
        && digestsBeforeChange().keySet().stream()
            .map(name -> new ResourceKey(type, name))
            .filter(other -> !other.equals(key))
            .flatMap(other -> Stream.ofNullable(Intentions.of(scene).live(other)))
            .anyMatch(other -> address(other.content()).equals(refused.address));
  }

  /** The listeners that changed since the poll before, with the digests that they had. */
  private Map<String, String> digestsBeforeChange() {
    AdminEvidence earlier = scene.earlier();
    Map<String, String> before = new HashMap<>();
    if (earlier == null || !earlier.dumps().containsKey(type)) {
      return before;
    }
    scene.graph().nodes(type).forEach(node -> before.put(node.key().name(), ""));
    for (Dumped was : earlier.dumps().getOrDefault(type, List.of())) {
      if (was.phase() == Dumped.Phase.WARMING
          || (was.phase().serves() && before.getOrDefault(was.name(), "").isEmpty())) {
        before.put(was.name(), was.content().digest());
      }
    }
    before
        .entrySet()
        .removeIf(
            was ->
                SideEffects.digest(scene, new ResourceKey(type, was.getKey()))
                    .equals(was.getValue()));
    return before.size() > MAX_REMEMBERED ? Map.of() : before;
  }

  private static String identity(Intended intended) {
    Content content = intended.content();
    return content == null ? Content.digestOf(intended.version()) : content.digest();
  }

  private static String address(Content listener) {
    Value address = listener.tree().get("address");
    return address.isPresent() ? Content.digestOf(address.toString()) : "";
  }
}
