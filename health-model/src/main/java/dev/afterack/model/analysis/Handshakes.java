package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.ProbeRound;
import dev.afterack.model.evidence.ProbeRound.Result;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Which certificates probes have been served, where the admin API cannot settle that. */
public final class Handshakes {
  private static final Function<Scene, Handshakes> ANALYSIS = Handshakes::new;

  private final Scene scene;

  /** The SHA-256 of what was served, for each listener's {@code common_tls_context}. */
  private final Map<ResourceKey, IdentityHashMap<Value, Set<String>>> served = new HashMap<>();

  public static Handshakes of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private Handshakes(Scene scene) {
    this.scene = scene;
    ProbeRound round = scene.admin().probes();
    if (round == null) {
      return;
    }
    for (ProbePlan.Trial trial : ProbePlan.of(scene).trials()) {
      // A probe names all that it depends on, so what it got stands until it is made again.
      String note = "probe/served/" + Content.digestOf(trial.probe().toString());
      List<String> got =
          round.results().stream()
              .filter(result -> result.probe().equals(trial.probe()))
              .map(Handshakes::fingerprint)
              .distinct()
              .toList();
      String fingerprint =
          got.isEmpty() ? scene.notes().get(note) : got.size() == 1 ? got.get(0) : "";
      if (fingerprint != null && !fingerprint.isEmpty()) {
        scene.notes().pass(note, fingerprint);
        served
            .computeIfAbsent(
                new ResourceKey(ResourceType.LISTENER, trial.probe().listener()),
                key -> new IdentityHashMap<>())
            .computeIfAbsent(trial.context(), context -> new HashSet<>())
            .add(fingerprint);
      }
    }
  }

  private static String fingerprint(Result result) {
    Certificate certificate = result.served();
    return certificate == null ? "" : certificate.sha256();
  }

  /** Whether every TLS context that uses a secret has been seen to serve it. */
  public boolean prove(ResourceKey secret) {
    List<TlsInventory.Slot> slots = slots(secret).toList();
    return !slots.isEmpty() && slots.stream().allMatch(this::wasServed);
  }

  /** Whether Envoy picks between it and other certificates, and was not seen to pick it. */
  public boolean isChoiceUnseen(ResourceKey secret) {
    return slots(secret)
        .anyMatch(
            slot ->
                !slot.material().isAuthority()
                    && slot.owner().type() == ResourceType.LISTENER
                    && slot.user().hasChoice()
                    && !wasServed(slot));
  }

  private Stream<TlsInventory.Slot> slots(ResourceKey secret) {
    return TlsInventory.of(scene).slotsOf(secret).stream().filter(TlsInventory.Slot::serves);
  }

  private boolean wasServed(TlsInventory.Slot slot) {
    IdentityHashMap<Value, Set<String>> contexts = served.get(slot.owner());
    Set<String> seen = contexts == null ? null : contexts.get(slot.user().place().value());
    return seen != null
        && !slot.material().isAuthority()
        && slot.material().certificates().stream().anyMatch(leaf -> seen.contains(leaf.sha256()));
  }
}
