package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.TlsContext;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The two sides of the join: what each TLS context should hold, by the dumps, and what {@code
 * /certs} lists. {@code /certs} has no names, so both sides are filed under a label: the path of a
 * file, or else the identity of the certificates.
 */
final class TlsInventory {
  private static final Function<Scene, TlsInventory> ANALYSIS = TlsInventory::new;
  private static final String INLINE = "<inline>";

  /**
   * One leaf or bundle in one TLS context.
   *
   * @param entry the listener's or cluster's
   * @param secret null where the context holds the material itself
   * @param isComplete whether all of the context's secrets have come; it loads none before that
   */
  record Slot(
      ResourceKey owner,
      Dumped entry,
      TlsUser user,
      @Nullable ResourceKey secret,
      TlsMaterial material,
      boolean isComplete) {
    boolean serves() {
      return entry.phase().serves();
    }
  }

  private final Graph graph;
  private final boolean listsWholeBundles;
  private final List<Slot> slots = new ArrayList<>();
  private final Map<String, List<Slot>> slotsByLabel = new HashMap<>();
  private final Map<ResourceKey, List<Slot>> slotsBySecret = new HashMap<>();
  private final Map<String, List<TlsMaterial>> loadedByLabel = new TreeMap<>();
  private final Set<String> leftOver = new HashSet<>();
  private final List<TlsMaterial> unexplainedLeaves = new ArrayList<>();
  private final List<TlsMaterial> unexplainedAuthorities = new ArrayList<>();

  static TlsInventory of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private TlsInventory(Scene scene) {
    graph = scene.graph();
    List<TlsContext> entries = Objects.requireNonNullElse(scene.admin().tlsContexts(), List.of());
    listsWholeBundles =
        entries.stream().anyMatch(entry -> entry.authorities().size() > 1)
            || scene.admin().process().isAtLeast(1, 40);
    // A sidecar has the same entry for each of its clusters.
    IdentityHashMap<TlsContext, List<TlsMaterial>> read = new IdentityHashMap<>();
    for (TlsContext entry : entries) {
      for (TlsMaterial loaded : read.computeIfAbsent(entry, TlsInventory::materialIn)) {
        loadedByLabel.computeIfAbsent(label(loaded), label -> new ArrayList<>()).add(loaded);
      }
    }
    for (ResourceType type : List.of(ResourceType.LISTENER, ResourceType.CLUSTER)) {
      for (Node node : graph.nodesWhere(type, TlsUser.ANY)) {
        for (Dumped entry : node.entries()) {
          TlsUser.in(entry.content()).forEach(user -> addSlots(node.key(), entry, user));
        }
      }
    }
    for (Node secret : graph.nodes(ResourceType.SECRET)) {
      Dumped active = secret.active();
      if (active != null
          && active.phase() != Dumped.Phase.STATIC
          && slotsOf(secret.key()).isEmpty()) {
        TlsMaterial.inSecret(active.content()).map(this::label).ifPresent(leftOver::add);
      }
    }
    loadedByLabel.forEach(
        (label, loaded) -> {
          TlsMaterial one = loaded.get(0);
          if (one.path().isEmpty() && !isLeftOver(one) && loaded.size() > slotsFor(one).size()) {
            (one.isAuthority() ? unexplainedAuthorities : unexplainedLeaves).add(one);
          }
        });
  }

  private static List<TlsMaterial> materialIn(TlsContext entry) {
    Stream<TlsMaterial> leaves =
        entry.leaves().stream().map(leaf -> material(false, List.of(leaf)));
    return entry.authorities().isEmpty()
        ? leaves.toList()
        : Stream.concat(leaves, Stream.of(material(true, entry.authorities()))).toList();
  }

  private static TlsMaterial material(boolean isAuthority, List<TlsContext.Loaded> loaded) {
    String path = loaded.get(0).path();
    List<Certificate> certificates = loaded.stream().map(TlsContext.Loaded::certificate).toList();
    return TlsMaterial.of(isAuthority, path.equals(INLINE) ? "" : path, certificates, false, false);
  }

  private void addSlots(ResourceKey owner, Dumped entry, TlsUser user) {
    List<ResourceKey> secrets =
        user.secrets().stream().map(name -> new ResourceKey(ResourceType.SECRET, name)).toList();
    boolean complete =
        secrets.stream().allMatch(key -> graph.active(key) != null && graph.warming(key) == null);
    // Such a validator has trust anchors of its own.
    boolean hasBundle = user.validation(graph, "custom_validator_config").isPresent();
    for (ResourceKey secret : secrets) {
      TlsMaterial material =
          Optional.ofNullable(graph.content(secret)).flatMap(TlsMaterial::inSecret).orElse(null);
      if (material != null && !(material.isAuthority() && hasBundle)) {
        hasBundle |= material.isAuthority();
        add(new Slot(owner, entry, user, secret, material, complete));
      }
    }
    for (TlsMaterial material : user.own()) {
      if (!(material.isAuthority() && hasBundle)) {
        add(new Slot(owner, entry, user, null, material, complete));
      }
    }
  }

  private void add(Slot slot) {
    slots.add(slot);
    String label = label(slot.material);
    if (!label.isEmpty()) {
      slotsByLabel.computeIfAbsent(label, key -> new ArrayList<>()).add(slot);
    }
    if (slot.secret != null) {
      slotsBySecret.computeIfAbsent(slot.secret, key -> new ArrayList<>()).add(slot);
    }
  }

  private String label(TlsMaterial material) {
    if (!material.path().isEmpty()) {
      return (material.isAuthority() ? "bundle in " : "leaf in ") + material.path();
    }
    return listsWholeBundles ? material.wholeId() : material.firstId();
  }

  /** If not, {@code /certs} may show only the first certificate of a bundle. */
  boolean listsWholeBundles() {
    return listsWholeBundles;
  }

  /** Warming and draining ones too, as far as the dumps show them. */
  List<Slot> slots() {
    return slots;
  }

  List<Slot> slotsOf(ResourceKey secret) {
    return slotsBySecret.getOrDefault(secret, List.of());
  }

  /** Those that should hold the same certificates, or the same file. */
  List<Slot> slotsFor(TlsMaterial material) {
    return slotsByLabel.getOrDefault(label(material), List.of());
  }

  /** One for each entry of {@code /certs} that holds the same certificates, or the same file. */
  List<TlsMaterial> loadedAs(TlsMaterial material) {
    return loadedByLabel.getOrDefault(label(material), List.of());
  }

  /** Whether a secret that only replaced chains or clusters can be using holds it too. */
  boolean isLeftOver(TlsMaterial material) {
    return leftOver.contains(label(material));
  }

  /** What is loaded more often than the dumps explain: what some secret held before. */
  List<TlsMaterial> unexplained(boolean authorities) {
    return Collections.unmodifiableList(authorities ? unexplainedAuthorities : unexplainedLeaves);
  }
}
