package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Comparison;
import dev.afterack.model.content.Likeness;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.ListenerError;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Works out, for each type with a NACK that stands, which resources are in effect and which are
 * not. CSDS says what was in the response, and live contents say what Envoy did with it. Without
 * CSDS, a listener's {@code error_state} and the counters have to do.
 */
public final class Refusals {
  public static final List<String> STATS =
      List.of("\\.warming_state$", "^cluster_manager\\.warming_clusters$");

  private static final Function<Scene, List<Refusal>> ANALYSIS =
      scene ->
          Arrays.stream(ResourceType.values())
              .flatMap(type -> new Refusals(scene, type).find().stream())
              .toList();

  private final Scene scene;
  private final Graph graph;
  private final ResourceType type;
  private final SortedMap<ResourceKey, String> culprits = new TreeMap<>();
  private final List<ResourceKey> heldBack = new ArrayList<>();
  private final List<ResourceKey> suspects = new ArrayList<>();
  private final Set<ResourceKey> applied = new TreeSet<>();
  private final Map<String, String> excerpts = new TreeMap<>();
  private String nackText = "";
  private boolean stands;
  private boolean fromIntent;

  public static List<Refusal> of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  /** Whether CSDS reports on this type, so that its word on NACKs replaces the counters'. */
  public static boolean isReportedByCsds(Scene scene, ResourceType type) {
    Intent intent = scene.intent();
    return intent != null
        && intent.resources().entrySet().stream()
            .anyMatch(
                each ->
                    each.getKey().type() == type && each.getValue().delivery() != Delivery.UNKNOWN);
  }

  private Refusals(Scene scene, ResourceType type) {
    this.scene = scene;
    this.graph = scene.graph();
    this.type = type;
  }

  private Optional<Refusal> find() {
    if (type == ResourceType.LISTENER) {
      readErrorStates();
    } else if (type == ResourceType.CLUSTER) {
      findAbandonedClusters();
    }
    readIntent();
    if (!isReportedByCsds(scene, type)) {
      readCounters();
    }
    if (!stands) {
      return Optional.empty();
    }
    List<ResourceKey> removed = followChanges();
    suspects.removeAll(culprits.keySet());
    if (culprits.isEmpty() && suspects.size() == 1) {
      culprits.put(suspects.remove(0), nackText);
    }
    applied.removeAll(culprits.keySet());
    applied.removeAll(heldBack);
    return Optional.of(
        new Refusal(
            type,
            culprits,
            heldBack,
            culprits.isEmpty() ? suspects : List.of(),
            List.copyOf(applied),
            removed,
            nackText,
            fromIntent,
            excerpts));
  }

  private void readErrorStates() {
    for (ListenerError error : scene.admin().listenerErrors()) {
      ResourceKey key = new ResourceKey(type, error.name());
      if (!isAsIntended(key)) {
        stands = true;
        culprits.put(key, error.details());
        excerpts.merge(
            "/config_dump error_state",
            error.name() + ": " + error.details(),
            (a, b) -> a + "\n" + b);
      }
    }
  }

  /** A cluster that fails late is refused but left in the warming list, and its retry is ACKed. */
  private void findAbandonedClusters() {
    Counters counters = scene.counters();
    if (scene.isStarting() || counters.value(Subscriptions.CDS + "update_rejected") == 0) {
      return;
    }
    for (Node node : graph.nodes(type)) {
      Dumped warming = node.warming();
      if (warming == null) {
        continue;
      }
      String own = Counters.prefixOf(warming.content()) + "warming_state";
      String gauge = counters.shows(own) ? own : "cluster_manager.warming_clusters";
      if (counters.isKnownZero(gauge)) {
        stands = true;
        Intended intended = scene.intended(node.key());
        culprits.put(
            node.key(),
            intended != null && !intended.error().isEmpty()
                ? intended.error()
                : "it was left among the warming clusters and never starts to warm, as with invalid load balancer settings");
        excerpts.put("/stats", counters.excerpt(gauge, Subscriptions.CDS + "update_rejected"));
      }
    }
  }

  private boolean isAsIntended(ResourceKey key) {
    Intended intended = scene.intended(key);
    return intended != null && likeness(key, intended) == Likeness.SAME;
  }

  private Likeness likeness(ResourceKey key, Intended intended) {
    Node node = graph.node(key);
    Dumped newest =
        node == null ? null : key.type() == ResourceType.SECRET ? node.active() : node.newest();
    if (newest == null) {
      return graph.knows(type) ? Likeness.DIFFERENT : Likeness.INCOMPARABLE;
    }
    return Comparison.of(type, intended.content(), newest.content()).likeness();
  }

  private void readIntent() {
    Intent intent = scene.intent();
    if (intent == null) {
      return;
    }
    boolean seenByAdmin = stands;
    SortedMap<ResourceKey, String> notInEffect = new TreeMap<>();
    new TreeMap<>(intent.resources())
        .forEach(
            (key, intended) -> {
              if (key.type() == type && intended.delivery() == Delivery.NACKED) {
                sortOut(key, intended, notInEffect);
              }
            });
    notInEffect.forEach(
        (key, error) -> {
          if (isNamedIn(error, key)) {
            culprits.putIfAbsent(key, error);
          }
        });
    notInEffect.keySet().removeAll(culprits.keySet());
    if (culprits.isEmpty()) {
      culprits.putAll(notInEffect);
    } else {
      heldBack.addAll(notInEffect.keySet());
    }
    Intended whole = intent.types().get(type);
    if (whole != null && whole.delivery() == Delivery.NACKED) {
      nackText = whole.error();
      stands = true;
    }
    stands |= !culprits.isEmpty() || !suspects.isEmpty();
    fromIntent = stands && !seenByAdmin;
    excerpts.put(Claim.CSDS, nackText);
  }

  private void sortOut(ResourceKey key, Intended intended, Map<ResourceKey, String> notInEffect) {
    nackText = intended.error();
    Likeness likeness = likeness(key, intended);
    Node node = graph.node(key);
    Dumped newest = node == null ? null : node.newest();
    boolean hasRefusedVersion =
        newest != null
            && !intended.version().isEmpty()
            && newest.version().equals(intended.version());
    if (likeness == Likeness.DIFFERENT) {
      notInEffect.put(key, intended.error());
    } else if (hasRefusedVersion) {
      if (!isDated() && type != ResourceType.SECRET) {
        applied.add(key);
      }
    } else if (likeness == Likeness.INCOMPARABLE) {
      if (isNamedIn(intended.error(), key)) {
        notInEffect.put(key, intended.error());
      } else {
        suspects.add(key);
      }
    }
  }

  /** Whether Envoy's text names the resource the way it names a culprit, not just as a word. */
  private static boolean isNamedIn(String text, ResourceKey key) {
    String name = Pattern.quote(key.name());
    return Pattern.compile(
            "(?:\\(s\\) |, |\\n)"
                + name
                + ": |\\b(?:cluster_)?name: \\\\?\""
                + name
                + "\\\\?\"|'"
                + name
                + "'|in route "
                + name
                + "(?!\\S)")
        .matcher(text)
        .find();
  }

  private void readCounters() {
    Nacks.Standing standing = Nacks.of(scene).standing(type);
    if (!standing.suspects().isEmpty()) {
      stands = true;
      standing.suspects().stream().filter(key -> key.type() == type).forEach(suspects::add);
      excerpts.merge("/stats", standing.excerpt(), (a, b) -> a);
    }
  }

  /** Whether the time of the last accepted response is known, which beats comparing versions. */
  private boolean isDated() {
    return Subscriptions.isWhole(type)
        && scene.counters().shows(Subscriptions.prefixOfWhole(type) + "update_time");
  }

  /**
   * Adds what the refused response changed, and returns what it removed. No dump shows that later.
   */
  private List<ResourceKey> followChanges() {
    if (isDated()) {
      applied.addAll(Nacks.changedByRefusedResponse(scene, type));
    }
    String prefix = "refusal/" + type.word() + "/";
    Map<String, String> changes = new TreeMap<>(scene.notes().under(prefix));
    AdminEvidence earlier = scene.earlier();
    if (earlier != null && graph.knows(type)) {
      for (Dumped was : earlier.dumps().getOrDefault(type, List.of())) {
        ResourceKey key = new ResourceKey(type, was.name());
        if (was.phase() == Dumped.Phase.ACTIVE
            && cameWithNack(key)
            && !digest(key).equals(was.content().digest())) {
          changes.put(was.name(), digest(key));
        }
      }
    }
    List<ResourceKey> removed = new ArrayList<>();
    changes.forEach(
        (name, digest) -> {
          ResourceKey key = new ResourceKey(type, name);
          if (digest(key).equals(digest)) {
            scene.notes().keep(prefix + name, digest);
            (digest.isEmpty() ? removed : applied).add(key);
          }
        });
    return removed;
  }

  /**
   * Whether every response that this resource's subscription handled since the last poll was
   * refused.
   */
  private boolean cameWithNack(ResourceKey key) {
    Counters counters = scene.counters();
    if (Subscriptions.isWhole(type)) {
      String prefix = Subscriptions.prefixOfWhole(type);
      return digest(key).isEmpty()
          && counters.rise(prefix + "update_rejected") > 0
          && counters.rise(prefix + "update_success") == 0;
    }
    // The dump of a secret or extension config shows what was received, not what was applied.
    return (type == ResourceType.ROUTE || type == ResourceType.ENDPOINTS)
        && !digest(key).isEmpty()
        && Subscriptions.prefixes(scene, key).stream()
            .anyMatch(prefix -> counters.rise(prefix + "update_rejected") > 0);
  }

  private String digest(ResourceKey key) {
    Node node = graph.node(key);
    Dumped current = node == null ? null : node.current();
    return current == null ? "" : current.content().digest();
  }
}
