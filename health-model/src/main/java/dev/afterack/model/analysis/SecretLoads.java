package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.SecretLoad.Result;
import dev.afterack.model.analysis.TlsInventory.Slot;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.graph.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins the secrets dump, which shows what was received, with {@code /certs}, which shows what is
 * loaded. The join counts: a certificate is loaded when it has as many entries as there are TLS
 * contexts that should hold it.
 */
public final class SecretLoads {
  private static final Function<Scene, SecretLoads> ANALYSIS = SecretLoads::new;
  private static final Function<Scene, Map<String, List<Integer>>> OLD_LEAVES_BY_NAME =
      SecretLoads::oldLeavesByName;
  private static final String PROOF_NOTE = "secret/loaded/";

  /**
   * A secret in use.
   *
   * @param slots the active ones
   * @param inputs changes whenever an earlier proof stops counting
   * @param neverFailed whether Envoy has refused neither it nor a partner, and so has loaded it
   */
  private record InUse(
      ResourceKey key,
      List<TlsMaterial> shown,
      List<Slot> slots,
      List<ResourceKey> partners,
      String inputs,
      boolean neverFailed) {}

  /** The secrets that show one certificate, and its count on each side. */
  private record Tally(List<InUse> secrets, int expected, int possible) {}

  private final Scene scene;
  private final TlsInventory inventory;
  private final SortedMap<ResourceKey, InUse> inUse = new TreeMap<>();
  private final Map<String, Tally> tallies = new HashMap<>();
  private final SortedMap<ResourceKey, SecretLoad> loads = new TreeMap<>();

  public static SecretLoads of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private SecretLoads(Scene scene) {
    this.scene = scene;
    this.inventory = TlsInventory.of(scene);
    scene.graph().nodes(ResourceType.SECRET).forEach(this::addIfInUse);
    inUse.forEach((key, secret) -> loads.put(key, judge(secret)));
  }

  public Collection<SecretLoad> all() {
    return loads.values();
  }

  /** Null unless it came through SDS, holds certificates and is in an active TLS context. */
  public @Nullable SecretLoad get(ResourceKey secret) {
    return loads.get(secret);
  }

  /** What the users of a secret that is not loaded may have instead; empty if they have nothing. */
  public List<TlsMaterial> older(SecretLoad load) {
    List<TlsMaterial> candidates = inventory.unexplained(load.isAuthority());
    List<String> names = namesIn(load.delivered());
    if (load.isAuthority() || names.isEmpty() || isSoleFault(load)) {
      return candidates;
    }
    Map<String, List<Integer>> positions = scene.shared(OLD_LEAVES_BY_NAME);
    return names.stream()
        .flatMap(name -> positions.getOrDefault(name, List.of()).stream())
        .distinct()
        .sorted()
        .map(candidates::get)
        .toList();
  }

  /** Their positions among the leaves that no configuration explains. */
  private static Map<String, List<Integer>> oldLeavesByName(Scene scene) {
    List<TlsMaterial> leaves = TlsInventory.of(scene).unexplained(false);
    Map<String, List<Integer>> positions = new HashMap<>();
    for (int i = 0; i < leaves.size(); i++) {
      for (String name : namesIn(leaves.get(i))) {
        positions.computeIfAbsent(name, unused -> new ArrayList<>()).add(i);
      }
    }
    return positions;
  }

  boolean isSoleFault(SecretLoad load) {
    return loads.values().stream()
        .noneMatch(
            other ->
                other.isFault()
                    && other.isAuthority() == load.isAuthority()
                    && !other.key().equals(load.key()));
  }

  private static List<String> namesIn(TlsMaterial material) {
    return material.certificates().stream().flatMap(each -> each.names().stream()).toList();
  }

  private void addIfInUse(Node node) {
    List<Slot> slots = inventory.slotsOf(node.key()).stream().filter(Slot::serves).toList();
    // Envoy does not start with a bootstrap secret that it cannot load.
    List<TlsMaterial> shown =
        node.entries().stream()
            .filter(entry -> entry.phase() == Dumped.Phase.ACTIVE)
            .flatMap(entry -> TlsMaterial.inSecret(entry.content()).stream())
            .distinct()
            .sorted(Comparator.comparing(material -> inventory.loadedAs(material).size()))
            .toList();
    if (slots.isEmpty() || shown.isEmpty()) {
      return;
    }
    List<ResourceKey> partners =
        slots.stream()
            .flatMap(slot -> slot.user().secrets().stream())
            .distinct()
            .filter(name -> !name.equals(node.key().name()))
            .map(name -> new ResourceKey(ResourceType.SECRET, name))
            .toList();
    String inputs = Content.digestOf(shown.get(0).wholeId() + " " + slots.size() + " " + partners);
    boolean neverFailed = neverFailed(node.key()) && partners.stream().allMatch(this::neverFailed);
    inUse.put(node.key(), new InUse(node.key(), shown, slots, partners, inputs, neverFailed));
  }

  private boolean neverFailed(ResourceKey secret) {
    return Subscriptions.isKnownZero(scene, secret, "update_rejected")
        && Subscriptions.isKnownZero(scene, secret, SecretUpdates.ROTATION_FAILED);
  }

  private Tally tally(TlsMaterial material) {
    List<Slot> complete = inventory.slotsFor(material).stream().filter(Slot::isComplete).toList();
    List<Slot> counted =
        complete.stream()
            .filter(slot -> slot.serves() && slot.user().isListedBy(scene.admin().process()))
            .toList();
    List<InUse> secrets =
        counted.stream()
            .flatMap(slot -> Stream.ofNullable(slot.secret()))
            .distinct()
            .flatMap(key -> Stream.ofNullable(inUse.get(key)))
            .toList();
    return new Tally(secrets, counted.size(), complete.size());
  }

  private SecretLoad judge(InUse secret) {
    TlsMaterial material = secret.shown.get(0);
    Tally tally = tallies.computeIfAbsent(material.wholeId(), id -> tally(material));
    int loaded = inventory.loadedAs(material).size();
    String why = whyUncountable(secret, material, loaded);
    Result result = Result.UNPROVEN;
    if (material.isDamaged() && !secret.neverFailed) {
      result = Result.CORRUPT;
    } else if (why.isEmpty()
        && (loaded < tally.expected || (loaded == 0 && secret.shown.size() > 1))) {
      result = blame(secret, tally, loaded);
    } else if (why.isEmpty()) {
      why = doubt(secret, material, tally, loaded);
      if (why.isEmpty() || (loaded > 0 && isCleared(secret))) {
        result = Result.LOADED;
      }
    }
    if (result == Result.LOADED) {
      // Stored only while it is all that tells, so that a healthy fleet writes nothing.
      boolean needed = !secret.neverFailed && (!why.isEmpty() || loaded < tally.expected);
      if (needed) {
        scene.notes().keep(PROOF_NOTE + secret.key.name(), secret.inputs);
      } else {
        scene.notes().pass(PROOF_NOTE + secret.key.name(), secret.inputs);
      }
    }
    List<ResourceKey> users = secret.slots.stream().map(Slot::owner).distinct().toList();
    return new SecretLoad(
        secret.key, material, users, secret.partners, result, tally.expected, loaded, why);
  }

  /** A context never lets go of what it has loaded, so a proof stands until its inputs change. */
  private boolean isCleared(InUse secret) {
    return secret.neverFailed
        || secret.inputs.equals(scene.notes().get(PROOF_NOTE + secret.key.name()));
  }

  private String whyUncountable(InUse secret, TlsMaterial material, int loaded) {
    if (scene.admin().tlsContexts() == null) {
      return "Only /certs shows what is loaded, and it was not read.";
    }
    if (material.certificates().isEmpty() || material.isDamaged()) {
      return "The dump shows no certificate to look for in /certs; only a handshake would tell.";
    }
    if (!secret.slots.stream().allMatch(Slot::isComplete)) {
      return "A TLS context that uses it still waits for a secret, and loads none until it has all.";
    }
    return secret.shown.size() > 1 && loaded > 0
        ? "Two config sources gave it different contents; only a handshake would tell who has which."
        : "";
  }

  /** Some context lacks the certificate, which other secrets may show too. */
  private Result blame(InUse secret, Tally tally, int loaded) {
    if (loaded < secret.slots.size() || tally.secrets.size() <= 1) {
      return Result.NOT_LOADED;
    }
    List<InUse> suspects = tally.secrets.stream().filter(each -> !isCleared(each)).toList();
    if (suspects.isEmpty()) {
      return Result.SUSPECT;
    }
    if (isCleared(secret)) {
      return Result.LOADED;
    }
    return suspects.size() == 1 ? Result.NOT_LOADED : Result.SUSPECT;
  }

  /** Why a full count may still mislead; empty if it cannot. */
  private String doubt(InUse secret, TlsMaterial material, Tally tally, int loaded) {
    if (loaded == 0) {
      return "This Envoy's /certs leaves out QUIC contexts; only a handshake would tell.";
    }
    boolean idleMayCount =
        tally.expected > 1
            && (loaded < tally.possible
                || (!inventory.unexplained(material.isAuthority()).isEmpty()
                    && Deliveries.mayBeDraining(scene)));
    if (idleMayCount || inventory.isLeftOver(material)) {
      return "/certs may be counting a warming or draining TLS context; a handshake would tell, or the end of draining.";
    }
    return material.certificates().size() > 1
            && !inventory.listsWholeBundles()
            && !secret.neverFailed
        ? "This Envoy's /certs lists only a bundle's first certificate; Envoy 1.40 lists all."
        : "";
  }
}
