package dev.afterack.collector.saved;

import dev.afterack.collector.wire.ConfigDump;
import dev.afterack.collector.wire.ServerInfo;
import dev.afterack.collector.wire.StatValues;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.evidence.TlsContext;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One answer that was found in a file.
 *
 * @param at the keys above it where a tool wrapped it, such as a namespace and pod; else empty
 * @param counts what it holds, under Envoy's own names
 */
record Page(String file, String at, String kind, Map<String, Object> counts, Body body) {

  /** What a page says. */
  sealed interface Body {}

  /**
   * A config dump or a part of one.
   *
   * @param excerpts the types of which it may hold only some entries
   * @param unsure the clusters of which it does not say whether they are active or warming
   */
  record Dump(ConfigDump dump, Set<ResourceType> excerpts, Set<String> unsure) implements Body {}

  /** Stats, and whether they are all that Envoy has. */
  record Readings(StatValues values, boolean whole, Form form) implements Body {
    /** The most exact comes first. */
    enum Form {
      TEXT,
      JSON,
      PROMETHEUS
    }
  }

  record Hosts(Map<String, List<Host>> byCluster) implements Body {}

  /** Loaded certificates, and the earliest time at which their days to expiry were true. */
  record Certs(List<TlsContext> contexts, Instant savedAfter) implements Body {}

  record Info(ServerInfo info) implements Body {}

  record Ready(ServerState state) implements Body {}

  record Init(Map<String, List<String>> targets) implements Body {}

  record Csds(Map<String, Intent> nodes) implements Body {}

  record Bundle(Snapshot snapshot) implements Body {}

  ConfigDump.@Nullable Bootstrap bootstrap() {
    return body instanceof Dump dump ? dump.dump().bootstrap() : null;
  }

  /** Empty if it names no node. */
  String nodeId() {
    ConfigDump.Bootstrap bootstrap = bootstrap();
    return bootstrap != null
        ? bootstrap.nodeId()
        : body instanceof Info info ? info.info().nodeId() : "";
  }

  /** Empty if it does not say. */
  String envoyVersion() {
    ConfigDump.Bootstrap bootstrap = bootstrap();
    return bootstrap != null
        ? bootstrap.version()
        : body instanceof Info info ? info.info().version() : "";
  }

  String directory() {
    return file.substring(0, Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1);
  }

  /** Whether both answer the same question, and differently, so that they are not of one look. */
  boolean contradicts(Page other) {
    if (body instanceof Dump mine && other.body instanceof Dump theirs) {
      return differ(bootstrap(), other.bootstrap())
          || Arrays.stream(ResourceType.values())
              .anyMatch(type -> differ(whole(mine, type), whole(theirs, type)));
    }
    return kind.equals(other.kind) && !body.equals(other.body);
  }

  private static @Nullable List<Dumped> whole(Dump page, ResourceType type) {
    return page.excerpts().contains(type) ? null : page.dump().entries().get(type);
  }

  private static boolean differ(@Nullable Object one, @Nullable Object other) {
    return one != null && other != null && !one.equals(other);
  }

  SavedPage describe(@Nullable String proxy) {
    return new SavedPage(file, at, kind, proxy, envoyVersion(), counts);
  }
}
