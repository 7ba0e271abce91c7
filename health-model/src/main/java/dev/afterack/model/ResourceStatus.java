package dev.afterack.model;

import dev.afterack.model.content.Content;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where one resource stands on one proxy.
 *
 * @param serving whether some version of it, perhaps an older one, is in use
 * @param version as Envoy reports it; opaque, and it may lag behind the contents
 * @param live the contents that Envoy shows: the active ones, else the warming ones
 * @param references what the live contents refer to
 * @param needs those of the references that it cannot do its job without
 */
public record ResourceStatus(
    ResourceKey key,
    ResourceState state,
    boolean serving,
    String reason,
    @Nullable String version,
    @Nullable String intendedVersion,
    @Nullable Content live,
    @Nullable Content intended,
    Instant since,
    List<ResourceKey> references,
    List<ResourceKey> needs,
    Provenance provenance) {

  /** With nothing known of its past. */
  public ResourceStatus(
      ResourceKey key,
      ResourceState state,
      boolean serving,
      String reason,
      @Nullable String version,
      @Nullable String intendedVersion,
      @Nullable Content live,
      @Nullable Content intended,
      Instant since,
      List<ResourceKey> references,
      List<ResourceKey> needs) {
    this(
        key,
        state,
        serving,
        reason,
        version,
        intendedVersion,
        live,
        intended,
        since,
        references,
        needs,
        Provenance.NONE);
  }

  public @Nullable String digest() {
    return live == null ? null : live.digest();
  }
}
