package dev.afterack.controlplane;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.rpc.Status;
import dev.afterack.controlplane.ResourceHistory.Rejection;
import io.envoyproxy.envoy.service.discovery.v3.DeltaDiscoveryRequest;
import io.envoyproxy.envoy.service.discovery.v3.DiscoveryRequest;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The requests and responses of one type on one stream, folded into a history per resource. */
final class TypeLedger {
  // Envoy answers only the newest of the responses that arrive while a type is paused.
  private static final int MAX_UNANSWERED = 64;

  /** A copy to report from, so that the stream never waits for a report. */
  record View(
      Subscription subscription,
      boolean delta,
      String clientVersion,
      Map<String, ResourceHistory> histories,
      Map<String, String> resumedVersions,
      @Nullable Intent resumedIntent) {}

  /** A state-of-the-world response that the client refused. */
  record Refused(String version, Set<String> names) {}

  private static final class Response {
    final long number;
    final String version;
    final Set<String> requestedNames;
    final Map<String, Delivery> deliveries;
    @Nullable HashCode nackText;

    Response(
        long number, String version, Set<String> requestedNames, Map<String, Delivery> deliveries) {
      this.number = number;
      this.version = version;
      this.requestedNames = requestedNames;
      this.deliveries = deliveries;
    }
  }

  private final boolean delta;
  private final Map<String, ResourceHistory> histories = new HashMap<>();
  private final Map<String, Response> unanswered = new LinkedHashMap<>();
  private Subscription subscription;
  private String clientVersion = "";
  private long responses;
  private @Nullable Response newest;

  // What the client brought from an earlier stream and has not been sent on this one.
  private final Map<String, String> resumedVersions = new HashMap<>();
  private @Nullable Intent resumedIntent;

  TypeLedger(String typeUrl, DiscoveryRequest first) {
    delta = false;
    subscription = Subscription.first(typeUrl, first.getResourceNamesList());
    clientVersion = first.getVersionInfo();
    if (!clientVersion.isEmpty()) {
      subscription.names().forEach(name -> resumedVersions.put(name, clientVersion));
      if (subscription.wildcard()) {
        resumedVersions.put(Subscription.WILDCARD, clientVersion);
      }
    }
  }

  TypeLedger(String typeUrl, DeltaDiscoveryRequest first) {
    delta = true;
    subscription = Subscription.first(typeUrl, first.getResourceNamesSubscribeList());
    resumedVersions.putAll(first.getInitialResourceVersionsMap());
  }

  synchronized void requested(DiscoveryRequest request, Instant now) {
    subscribe(subscription.replace(request.getResourceNamesList()));
    clientVersion = request.getVersionInfo();
    Response response = unanswered.get(request.getResponseNonce());
    // Envoy echoes the nonce of a response that it ignored, but keeps its old version.
    if (response != null && (request.hasErrorDetail() || response.version.equals(clientVersion))) {
      answer(
          request.getResponseNonce(),
          request.hasErrorDetail() ? request.getErrorDetail() : null,
          now);
    }
  }

  synchronized void requested(DeltaDiscoveryRequest request, Instant now) {
    subscribe(
        subscription.change(
            request.getResourceNamesSubscribeList(), request.getResourceNamesUnsubscribeList()));
    answer(
        request.getResponseNonce(),
        request.hasErrorDetail() ? request.getErrorDetail() : null,
        now);
  }

  /** Records a response, and takes ownership of {@code deliveries}. */
  synchronized void sent(
      String nonce,
      String version,
      Collection<String> requestedNames,
      Map<String, Delivery> deliveries,
      Instant now) {
    if (!delta && subscription.omissionRemoves()) {
      Delivery removal = new Delivery(null, version);
      histories.keySet().forEach(name -> deliveries.putIfAbsent(name, removal));
      resumedVersions.clear();
    }
    Response response = new Response(++responses, version, Set.copyOf(requestedNames), deliveries);
    if (newest == null || !repeatsRejected(response, newest)) {
      newest = response;
      deliveries.forEach((name, delivery) -> deliver(name, delivery, now));
    }
    unanswered.put(nonce, newest);
    if (unanswered.size() > MAX_UNANSWERED) {
      unanswered.remove(unanswered.keySet().iterator().next());
    }
    if (resumedVersions.isEmpty()) {
      resumedIntent = null;
    }
  }

  /**
   * Remembers the first contents seen under the version that the client resumed with, so that a
   * later change under that same version shows as not sent.
   */
  synchronized void noteIntent(@Nullable Intent intent) {
    if (!delta
        && resumedIntent == null
        && intent != null
        && resumedVersions.containsValue(intent.version())) {
      resumedIntent = intent;
    }
  }

  synchronized Subscription subscription() {
    return subscription;
  }

  synchronized View view() {
    return new View(
        subscription,
        delta,
        clientVersion,
        new HashMap<>(histories),
        new HashMap<>(resumedVersions),
        resumedIntent);
  }

  /** The newest response, if it was NACKed and answered a request for just these names. */
  synchronized @Nullable Refused refused(Collection<String> requestedNames) {
    if (newest == null
        || newest.nackText == null
        || !newest.requestedNames.equals(new HashSet<>(requestedNames))) {
      return null;
    }
    Set<String> carried = new HashSet<>();
    newest.deliveries.forEach(
        (name, delivery) -> {
          if (delivery.contents() != null) {
            carried.add(name);
          }
        });
    return new Refused(newest.version, carried);
  }

  /** The version of each of these resources whose newest delivery was NACKed. */
  synchronized Map<String, String> rejectedVersions(Collection<String> names) {
    Map<String, String> versions = new HashMap<>();
    for (String name : names) {
      ResourceHistory history = histories.get(name);
      if (history != null && history.rejected() && history.last().contents() != null) {
        versions.put(name, history.last().version());
      }
    }
    return versions;
  }

  private static boolean repeatsRejected(Response response, Response previous) {
    return previous.nackText != null
        && previous.version.equals(response.version)
        && previous.requestedNames.equals(response.requestedNames)
        && previous.deliveries.equals(response.deliveries);
  }

  private void deliver(String name, Delivery delivery, Instant now) {
    resumedVersions.remove(name);
    if (subscription.covers(name)) {
      ResourceHistory before = histories.get(name);
      histories.put(
          name,
          before == null
              ? ResourceHistory.first(delivery, now, responses)
              : before.sent(delivery, now, responses));
    }
  }

  private void subscribe(Subscription changed) {
    if (!changed.equals(subscription)) {
      histories.keySet().removeIf(name -> !changed.covers(name));
      resumedVersions.keySet().removeIf(name -> !changed.covers(name));
      newest = null;
    }
    subscription = changed;
  }

  /** Only the first answer to a nonce counts: clients repeat it whenever they change names. */
  private void answer(String nonce, @Nullable Status error, Instant now) {
    Response response = unanswered.remove(nonce);
    if (response == null) {
      return;
    }
    if (error == null) {
      ack(response);
    } else {
      nack(response, error, now);
    }
  }

  private void ack(Response response) {
    response.nackText = null;
    response.deliveries.forEach(
        (name, delivery) ->
            histories.computeIfPresent(
                name,
                (key, before) -> {
                  ResourceHistory after = before.acked(delivery, response.number);
                  boolean gone = after.answered() && after.last().contents() == null;
                  return gone && !subscription.names().contains(name) ? null : after;
                }));
  }

  private void nack(Response response, Status error, Instant now) {
    HashCode text = Hashing.murmur3_128().hashUnencodedChars(error.getMessage());
    if (text.equals(response.nackText)) {
      return;
    }
    response.nackText = text;
    String details = NackText.scrub(error.getMessage());
    response.deliveries.forEach(
        (name, delivery) ->
            histories.computeIfPresent(
                name,
                (key, before) ->
                    before.nacked(
                        new Rejection(details, delivery.version(), now), response.number)));
  }
}
