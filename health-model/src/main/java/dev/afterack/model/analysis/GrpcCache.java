package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.Sync;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.GrpcClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A gRPC application's subscriptions by resource, over all its xDS clients. */
public final class GrpcCache {
  /** The source of excerpts from the application. */
  public static final String SOURCE = "the application's CSDS";

  private static final Function<Scene, GrpcCache> ANALYSIS = GrpcCache::new;
  private static final String WAS_LISTED = "grpc/was-listed";

  private final Scene scene;
  private final SortedMap<ResourceKey, List<GrpcClient.Subscription>> byKey = new TreeMap<>();

  public static GrpcCache of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private GrpcCache(Scene scene) {
    this.scene = scene;
    GrpcClient client = scene.admin().grpc();
    if (client != null) {
      client
          .subscriptions()
          .forEach(one -> byKey.computeIfAbsent(one.key(), key -> new ArrayList<>(1)).add(one));
    }
  }

  public void forEach(BiConsumer<ResourceKey, List<GrpcClient.Subscription>> visitor) {
    byKey.forEach(visitor);
  }

  public boolean isEmpty() {
    return byKey.isEmpty();
  }

  /** gRPC asks only for the clusters of its own virtual host, whatever else a table names. */
  public boolean asksFor(ResourceKey key) {
    return byKey.containsKey(key);
  }

  public List<GrpcClient.Subscription> copies(ResourceKey key) {
    return byKey.getOrDefault(key, List.of());
  }

  /** Whether the control plane listed the node once, and now answers without it. */
  public boolean isNoLongerListed() {
    return Outages.isNoLongerListed(scene, WAS_LISTED);
  }

  /** What the application's own ACKs and NACKs tell. */
  public Sync sync() {
    if (isNoLongerListed()) {
      return Sync.DISCONNECTED;
    }
    Set<GrpcClient.Status> seen = EnumSet.noneOf(GrpcClient.Status.class);
    byKey.values().forEach(copies -> copies.forEach(one -> seen.add(one.status())));
    if (seen.contains(GrpcClient.Status.NACKED)) {
      return Sync.NACKED;
    }
    if (seen.contains(GrpcClient.Status.REQUESTED) || seen.contains(GrpcClient.Status.TIMEOUT)) {
      return Sync.PENDING;
    }
    return seen.contains(GrpcClient.Status.ACKED) ? Sync.ACKED : Sync.UNKNOWN;
  }

  /** Such as {@code RPCs to xds:///shop}. */
  public static String rpcs(Collection<GrpcClient.Subscription> copies) {
    List<String> scopes =
        copies.stream().map(GrpcClient.Subscription::scope).distinct().sorted().toList();
    if (scopes.equals(List.of("#server"))) {
      return "incoming RPCs";
    }
    return scopes.isEmpty() || scopes.contains("")
        ? "RPCs that need it"
        : "RPCs to " + Sentences.list(scopes);
  }

  /** The statuses as the application spells them, one line for each client. */
  public static String excerpt(Collection<GrpcClient.Subscription> copies) {
    return copies.stream()
        .map(
            one ->
                (one.scope()
                        + " "
                        + one.status().name()
                        + (one.error().isEmpty() ? "" : ": " + one.error()))
                    .strip())
        .collect(Collectors.joining("\n"));
  }
}
