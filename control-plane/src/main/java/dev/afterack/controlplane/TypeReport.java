package dev.afterack.controlplane;

import com.google.protobuf.Timestamp;
import dev.afterack.controlplane.ResourceHistory.Rejection;
import io.envoyproxy.controlplane.cache.VersionedResource;
import io.envoyproxy.envoy.admin.v3.ClientResourceStatus;
import io.envoyproxy.envoy.admin.v3.UpdateFailureState;
import io.envoyproxy.envoy.service.status.v3.ClientConfig.GenericXdsConfig;
import io.envoyproxy.envoy.service.status.v3.ConfigStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sets what is intended against one ledger, and gives each resource its status. */
final class TypeReport {
  private final TypeLedger.View ledger;
  private final @Nullable Intent intent;
  private final ContentsPool pool;
  private final boolean withContents;
  private final boolean oneChangeRejected;

  TypeReport(
      TypeLedger.View ledger, @Nullable Intent intent, ContentsPool pool, boolean withContents) {
    this.ledger = ledger;
    this.intent = intent;
    this.pool = pool;
    this.withContents = withContents;
    this.oneChangeRejected =
        ledger.histories().values().stream().filter(TypeReport::isRejectedChange).limit(2).count()
            == 1;
  }

  List<GenericXdsConfig> resources() {
    Subscription subscription = ledger.subscription();
    Set<String> names = new HashSet<>(subscription.names());
    if (subscription.wildcard() && intent != null) {
      names.addAll(intent.resources().keySet());
    } else if (subscription.wildcard()) {
      names.addAll(ledger.resumedVersions().keySet());
      names.remove(Subscription.WILDCARD);
      ledger
          .histories()
          .forEach(
              (name, history) -> {
                if (history.last().contents() != null) {
                  names.add(name);
                }
              });
    }
    List<GenericXdsConfig> resources = new ArrayList<>();
    for (String name : names) {
      resources.add(resource(name).setTypeUrl(subscription.typeUrl()).setName(name).build());
    }
    return resources;
  }

  private GenericXdsConfig.Builder resource(String name) {
    ResourceHistory history = ledger.histories().get(name);
    Delivery intended = intended(name, history);
    if (intended == null) {
      String resumed = ledger.resumedVersions().get(name);
      return resumed == null
          ? status(ConfigStatus.NOT_SENT, ClientResourceStatus.REQUESTED)
          : status(ConfigStatus.SYNCED, ClientResourceStatus.ACKED).setVersionInfo(resumed);
    }
    Contents contents = intended.contents();
    if (contents == null) {
      return status(ConfigStatus.NOT_SENT, ClientResourceStatus.DOES_NOT_EXIST);
    }
    GenericXdsConfig.Builder resource =
        history == null ? neverSent(name, intended) : sent(history, intended);
    return withContents ? resource.setXdsConfig(contents.redacted()) : resource;
  }

  /** What a response would carry now, or null if that is not known. */
  private @Nullable Delivery intended(String name, @Nullable ResourceHistory history) {
    if (intent != null) {
      return delivery(intent, name);
    }
    return history == null ? null : history.last();
  }

  private Delivery delivery(Intent from, String name) {
    VersionedResource<?> resource = from.resources().get(name);
    if (resource == null) {
      return new Delivery(null, from.version());
    }
    return new Delivery(
        pool.intended(resource.resource()), ledger.delta() ? resource.version() : from.version());
  }

  private GenericXdsConfig.Builder neverSent(String name, Delivery intended) {
    String resumed =
        ledger
            .resumedVersions()
            .getOrDefault(name, ledger.resumedVersions().get(Subscription.WILDCARD));
    Intent resumedIntent = ledger.resumedIntent();
    boolean held =
        intended.version().equals(resumed)
            && (resumedIntent == null
                || delivery(resumedIntent, name).carries(intended.contents()));
    return (held
            ? status(ConfigStatus.SYNCED, ClientResourceStatus.ACKED)
            : status(ConfigStatus.NOT_SENT, ClientResourceStatus.REQUESTED))
        .setVersionInfo(intended.version());
  }

  private GenericXdsConfig.Builder sent(ResourceHistory history, Delivery intended) {
    boolean upToDate = history.last().carries(intended.contents());
    Delivery accepted = history.accepted();
    boolean acked = accepted != null && accepted.carries(intended.contents());

    if (history.rejected() && rolledBack(history, intended, acked, upToDate)) {
      // A refused response may have applied in part, unless this was all that it changed.
      boolean untouched = upToDate || (oneChangeRejected && history.last().contents() != null);
      return status(
              untouched ? ConfigStatus.SYNCED : ConfigStatus.NOT_SENT, ClientResourceStatus.ACKED)
          .setVersionInfo(intended.version());
    }

    GenericXdsConfig.Builder resource =
        GenericXdsConfig.newBuilder()
            .setClientStatus(
                acked && upToDate ? ClientResourceStatus.ACKED : ClientResourceStatus.REQUESTED);
    if (upToDate) {
      resource
          .setConfigStatus(answer(history))
          .setVersionInfo(history.last().version())
          .setLastUpdated(timestamp(history.sentAt()));
    } else {
      resource.setConfigStatus(ConfigStatus.NOT_SENT).setVersionInfo(intended.version());
    }
    Rejection rejection = history.rejection();
    if (rejection != null) {
      resource
          .setClientStatus(ClientResourceStatus.NACKED)
          .setErrorState(
              UpdateFailureState.newBuilder()
                  .setDetails(rejection.details())
                  .setVersionInfo(rejection.version())
                  .setLastUpdateAttempt(timestamp(rejection.at())));
    }
    return resource;
  }

  /** Whether the cache went back to what the client last accepted, which it does not resend. */
  private boolean rolledBack(
      ResourceHistory history, Delivery intended, boolean acked, boolean upToDate) {
    boolean versionRolledBack =
        !ledger.delta()
            && intended.version().equals(ledger.clientVersion())
            && !intended.version().equals(history.last().version());
    return (acked && !upToDate) || (versionRolledBack && (acked || history.accepted() == null));
  }

  private static boolean isRejectedChange(ResourceHistory history) {
    Delivery accepted = history.accepted();
    return history.rejected() && (accepted == null || !accepted.carries(history.last().contents()));
  }

  private static ConfigStatus answer(ResourceHistory history) {
    if (!history.answered()) {
      return ConfigStatus.STALE;
    }
    return history.rejected() ? ConfigStatus.ERROR : ConfigStatus.SYNCED;
  }

  private static GenericXdsConfig.Builder status(ConfigStatus server, ClientResourceStatus client) {
    return GenericXdsConfig.newBuilder().setConfigStatus(server).setClientStatus(client);
  }

  private static Timestamp timestamp(Instant at) {
    return Timestamp.newBuilder().setSeconds(at.getEpochSecond()).setNanos(at.getNano()).build();
  }
}
