package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Likeness;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.ListenerError;
import dev.afterack.model.graph.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Works out, for each type with a NACK that stands, which resources are in effect and which are
 * not. CSDS says what was in the response, and live contents say what Envoy did with it. Without
 * CSDS, a listener's {@code error_state} and the counters have to do.
 */
public final class Refusals {
  public static final List<String> STATS =
      List.of("\\.warming_state$", "^cluster_manager\\.warming_clusters$", IdleResponses.STATS);

  private static final Function<Scene, List<Refusal>> ANALYSIS =
      scene ->
          Arrays.stream(ResourceType.values())
              .filter(type -> type != ResourceType.EXTENSION) // See ExtensionLoads.
              .flatMap(type -> new Refusals(scene, type).find().stream())
              .toList();

  private final Scene scene;
  private final Intentions intentions;
  private final ResourceType type;
  private final SortedMap<ResourceKey, String> culprits = new TreeMap<>();
  private final Set<ResourceKey> heldBack = new TreeSet<>();
  private final Set<ResourceKey> suspects = new TreeSet<>();
  private final Map<String, String> excerpts = new TreeMap<>();
  private String nackText = "";
  private boolean typeIsRefused;

  public static List<Refusal> of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  /** The refusal of one type, if a NACK of it stands. */
  public static Optional<Refusal> of(Scene scene, ResourceType type) {
    return of(scene).stream().filter(refusal -> refusal.type() == type).findFirst();
  }

  private Refusals(Scene scene, ResourceType type) {
    this.scene = scene;
    this.intentions = Intentions.of(scene);
    this.type = type;
  }

  private Optional<Refusal> find() {
    if (type == ResourceType.LISTENER) {
      readErrorStates();
    } else if (type == ResourceType.CLUSTER) {
      findAbandonedClusters();
    }
    boolean seenByAdmin = stands();
    readIntent();
    boolean fromIntent = stands() && !seenByAdmin;
    Map<ResourceKey, String> forgotten = new ForgottenNacks(scene, type).follow(culprits);
    forgotten.forEach(this::recall);
    Nacks.Standing counted = Nacks.of(scene).standing(type);
    boolean isCounted = !counted.suspects().isEmpty();
    boolean aheadOfCsds = !stands() && isAheadOfCsds(counted.suspects());
    if (aheadOfCsds || (isCounted && !intentions.reportsOn(type))) {
      fromIntent |= aheadOfCsds;
      typeIsRefused = true;
      counted.suspects().stream().filter(key -> key.type() == type).forEach(suspects::add);
      excerpts.putIfAbsent("/stats", counted.excerpt());
    }
    if (!stands() && !isCounted) {
      return Optional.empty();
    }
    // Followed from the first count, since CSDS may tell of the NACK only a poll later.
    SideEffects effects = SideEffects.follow(scene, type);
    return stands()
        ? Optional.of(refusal(effects, forgotten.keySet(), fromIntent))
        : Optional.empty();
  }

  /** A first delivery that was refused would pass for a missing one until CSDS is read again. */
  private boolean isAheadOfCsds(List<ResourceKey> counted) {
    if (counted.size() != 1 || counted.get(0).type() != type || !intentions.reportsOn(type)) {
      return false;
    }
    Intended intended = scene.intended(counted.get(0));
    return (intended == null || intended.delivery() == Delivery.SENT)
        && Deliveries.isAbsent(scene, counted.get(0));
  }

  private boolean stands() {
    return typeIsRefused || !culprits.isEmpty() || !heldBack.isEmpty() || !suspects.isEmpty();
  }

  private Refusal refusal(SideEffects effects, Set<ResourceKey> forgotten, boolean fromIntent) {
    Set<ResourceKey> applied = effects.applied();
    applied.removeAll(culprits.keySet());
    applied.removeAll(heldBack);
    suspects.removeAll(applied);
    if (culprits.isEmpty() && heldBack.isEmpty() && suspects.size() == 1) {
      culprits.put(suspects.iterator().next(), nackText);
    }
    return new Refusal(
        type,
        culprits,
        List.copyOf(heldBack),
        culprits.isEmpty() ? List.copyOf(suspects) : List.of(),
        List.copyOf(applied),
        List.copyOf(effects.removed()),
        forgotten,
        nackText,
        fromIntent,
        excerpts);
  }

  private void readErrorStates() {
    for (ListenerError error : scene.admin().listenerErrors()) {
      ResourceKey key = new ResourceKey(type, error.name());
      if (!intentions.isMet(key)) {
        culprits.put(key, error.details());
        addExcerpt("/config_dump error_state", key, error.details());
      }
    }
  }

  private void recall(ResourceKey key, String reason) {
    culprits.put(key, reason);
    heldBack.remove(key);
    addExcerpt("an earlier poll", key, reason);
  }

  private void addExcerpt(String source, ResourceKey key, String reason) {
    excerpts.merge(source, key.name() + ": " + reason, (a, b) -> a + "\n" + b);
  }

  /** A cluster that fails late is refused but left in the warming list, and its retry is ACKed. */
  private void findAbandonedClusters() {
    Counters counters = scene.counters();
    if (scene.isStarting() || counters.value(Subscriptions.CDS + "update_rejected") == 0) {
      return;
    }
    Set<Dumped> before = new HashSet<>();
    AdminEvidence earlier = scene.earlier();
    boolean unsettled = scene.admin().unsettled().contains(type);
    if (unsettled && earlier != null) {
      before.addAll(earlier.dumps().getOrDefault(type, List.of()));
    }
    for (Node node : scene.graph().nodes(type)) {
      Dumped warming = node.warming();
      // Under churn, a cluster can finish warming between the dump and the stats.
      if (warming == null || (unsettled && !before.contains(warming))) {
        continue;
      }
      String own = Counters.prefixOf(warming.content()) + "warming_state";
      String gauge = counters.shows(own) ? own : "cluster_manager.warming_clusters";
      if (counters.isKnownZero(gauge)) {
        Intended intended = scene.intended(node.key());
        culprits.put(
            node.key(),
            intended != null && NackTexts.names(intended.error(), node.key())
                ? intended.error()
                : "it was left among the warming clusters and never starts to warm, as with invalid load balancer settings");
        excerpts.put("/stats", counters.excerpt(gauge, Subscriptions.CDS + "update_rejected"));
      }
    }
  }

  private void readIntent() {
    Intent intent = scene.intent();
    if (intent == null) {
      return;
    }
    // On delta several NACKs can stand at once, and only their texts tell them apart.
    SortedMap<String, List<ResourceKey>> byText = new TreeMap<>();
    intentions
        .ofType(type)
        .forEach(
            (key, intended) -> {
              if (intended.delivery() == Delivery.NACKED) {
                byText.computeIfAbsent(intended.error(), text -> new ArrayList<>()).add(key);
              }
            });
    byText.forEach(this::sortOut);
    Intended whole = intent.types().get(type);
    if (whole != null && whole.delivery() == Delivery.NACKED) {
      nackText = whole.error();
      typeIsRefused = true;
    }
    excerpts.put(Claim.CSDS, nackText);
  }

  /** Sorts the resources of one refused response. What is live as intended is none of these. */
  private void sortOut(String text, List<ResourceKey> response) {
    List<ResourceKey> notInEffect = new ArrayList<>();
    List<ResourceKey> named = new ArrayList<>();
    List<ResourceKey> quoted = new ArrayList<>();
    for (ResourceKey key : response) {
      Intended intended = Objects.requireNonNull(scene.intended(key));
      Likeness likeness = intentions.compare(key, intended).likeness();
      if (culprits.containsKey(key) || (likeness != Likeness.SAME && NackTexts.names(text, key))) {
        named.add(key);
      } else if (likeness == Likeness.DIFFERENT) {
        notInEffect.add(key);
        if (NackTexts.quotes(text, intended.content())) {
          quoted.add(key);
        }
      } else if (likeness == Likeness.INCOMPARABLE && !hasVersion(key, intended)) {
        suspects.add(key);
        nackText = text;
      }
    }
    List<ResourceKey> likeliest = !quoted.isEmpty() ? quoted : notInEffect;
    if (!named.isEmpty() || likeliest.size() == 1) {
      (named.isEmpty() ? likeliest : named).forEach(key -> culprits.putIfAbsent(key, text));
    }
    if (!named.isEmpty() || !notInEffect.isEmpty()) {
      nackText = text;
    }
    notInEffect.stream().filter(key -> !culprits.containsKey(key)).forEach(heldBack::add);
  }

  private boolean hasVersion(ResourceKey key, Intended intended) {
    Node node = scene.graph().node(key);
    Dumped newest = node == null ? null : node.newest();
    return newest != null
        && !intended.version().isEmpty()
        && newest.version().equals(intended.version());
  }
}
