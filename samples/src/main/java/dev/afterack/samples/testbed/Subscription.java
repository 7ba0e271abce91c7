package dev.afterack.samples.testbed;

import com.google.rpc.Status;
import io.envoyproxy.controlplane.cache.VersionedResource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one stream wants of one type, and what it was sent. Guarded by the control plane's lock. */
abstract class Subscription {
  private record Sent(long push, String version, Set<String> names) {}

  final Shelf shelf;
  final Set<String> names = new HashSet<>();

  private final Xds xds;
  private final Map<String, Sent> unanswered = new HashMap<>();
  private Set<String> sending = Set.of();

  Subscription(Xds xds, ResourceType type) {
    this.xds = xds;
    this.shelf = xds.shelf(type);
  }

  /** Makes these resources due again. */
  abstract void forget(Set<String> resources);

  abstract void respondIfDue(Map<String, VersionedResource<?>> wanted);

  final ResourceType type() {
    return shelf.type;
  }

  final boolean wants(String name) {
    return type().isWildcard() || names.contains(name);
  }

  final void sendWhatIsDue() {
    if (!shelf.silent) {
      var wanted = new LinkedHashMap<>(shelf.offered());
      wanted.keySet().removeIf(name -> !wants(name));
      respondIfDue(wanted);
    }
  }

  final void aboutToSend(Set<String> resources) {
    sending = Set.copyOf(resources);
  }

  final void sent(String nonce) {
    unanswered.put(nonce, new Sent(xds.latestPush(), shelf.version, sending));
  }

  /** Returns whether the response was refused, and is now due again. */
  final boolean answered(String nonce, @Nullable Status error) {
    Sent sent = unanswered.remove(nonce);
    if (sent == null) {
      return false;
    }
    String text = error == null ? "" : error.getMessage();
    xds.hear(sent.push(), new Answer(type(), sent.version(), error == null, text));
    if (error == null || !xds.resendsRejected()) {
      return false;
    }
    forget(sent.names());
    return true;
  }

  final void cancel() {
    xds.unsubscribe(this);
  }
}
