package dev.afterack.model.check;

import dev.afterack.model.Policy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.PollFailure;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.graph.Graph;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the rules see of one proxy at one time. Where no admin API is polled, {@link #admin()} holds
 * nothing: no dump is known and every stat is hidden.
 */
public final class Scene {
  private static final Function<Value, Boolean> USES_DELTA =
      bootstrap ->
          !Place.find(
                  bootstrap.get("dynamic_resources"),
                  place -> place.value().get("api_type").text().contains("DELTA"))
              .isEmpty();

  private final Evidence evidence;
  private final AdminEvidence admin;
  private final @Nullable AdminEvidence earlier;
  private final Policy policy;
  private final Instant now;
  private final Graph graph;
  private final Counters counters;
  private final Notes notes;
  private final @Nullable Intent intent;
  private final Map<Function<Scene, ?>, Object> shared = new HashMap<>();

  public Scene(
      Evidence evidence,
      @Nullable AdminEvidence earlier,
      Notes notes,
      Policy policy,
      Pattern fetchedStats,
      Instant now) {
    this(evidence, earlier, null, notes, policy, fetchedStats, now);
  }

  public Scene(
      Evidence evidence,
      @Nullable AdminEvidence earlier,
      @Nullable Graph lastGraph,
      Notes notes,
      Policy policy,
      Pattern fetchedStats,
      Instant now) {
    AdminEvidence read = evidence.admin().latest();
    this.evidence = evidence;
    this.admin = read != null ? read : nothing(now);
    this.earlier = earlier;
    this.policy = policy;
    this.now = now;
    this.graph =
        new Graph(admin.dumps(), admin.process().bootstrap(), evidence.excerpts(), lastGraph);
    this.counters = new Counters(admin, earlier, fetchedStats);
    this.notes = notes;
    Intent said = evidence.csds().latest();
    this.intent = said != null && said.connected() && isFresh(said.readAt()) ? said : null;
  }

  private static AdminEvidence nothing(Instant now) {
    EnvoyProcess process = new EnvoyProcess("", "", "", Instant.EPOCH, 0, null, 0, null);
    return new AdminEvidence(
        now,
        process,
        ServerState.UNKNOWN,
        Map.of(),
        List.of(),
        null,
        null,
        null,
        null,
        Map.of(),
        Set.of(),
        List.of());
  }

  public Evidence evidence() {
    return evidence;
  }

  public boolean hasAdmin() {
    return evidence.admin().latest() != null;
  }

  /** Whether the proxy is a gRPC application, and no Envoy. */
  public boolean isGrpc() {
    PollFailure failure = evidence.admin().failure();
    return admin.grpc() != null || (failure != null && failure.grpc());
  }

  public AdminEvidence admin() {
    return admin;
  }

  /** The poll before, if it was of the same Envoy process. */
  public @Nullable AdminEvidence earlier() {
    return earlier;
  }

  /** What the control plane says, if that is fresh and it lists the node. */
  public @Nullable Intent intent() {
    return intent;
  }

  /** Whether a control plane is polled, and is silent for now on what it intends of this type. */
  public boolean awaitsIntent(ResourceType type) {
    if (intent == null) {
      return evidence.csds().configured();
    }
    Intent.Withheld withheld = intent.withheld();
    return withheld != null && withheld.awaited().contains(type);
  }

  public @Nullable Intended intended(ResourceKey key) {
    return intent == null ? null : intent.resources().get(key);
  }

  /** A read from the future is from before the clock was set back, and of unknown age. */
  public boolean isFresh(Instant readAt) {
    return evidence.saved()
        || Duration.between(readAt, now).abs().compareTo(policy.freshness()) <= 0;
  }

  /** Whether Envoy is still starting, so that nothing serves yet. */
  public boolean isStarting() {
    return admin.state() == ServerState.PRE_INITIALIZING
        || admin.state() == ServerState.INITIALIZING;
  }

  /** Whether the bootstrap subscribes with delta xDS, where a response holds only what changed. */
  public boolean usesDelta() {
    Content bootstrap = admin.process().bootstrap();
    return bootstrap != null && bootstrap.derived(USES_DELTA);
  }

  public Policy policy() {
    return policy;
  }

  public Instant now() {
    return now;
  }

  public Graph graph() {
    return graph;
  }

  public Counters counters() {
    return counters;
  }

  public Notes notes() {
    return notes;
  }

  /** Runs an analysis at most once. The function is the key, so keep it in a constant. */
  @SuppressWarnings("unchecked") // Each function's result is stored under that function.
  public <T> T shared(Function<Scene, T> analysis) {
    Object known = shared.get(analysis);
    if (known == null) {
      known = analysis.apply(this);
      shared.put(analysis, known);
    }
    return (T) known;
  }
}
