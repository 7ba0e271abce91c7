package dev.afterack.collector.csds;

import dev.afterack.collector.content.Contents;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.PollFailure;
import io.envoyproxy.envoy.service.status.v3.ClientStatusRequest;
import io.envoyproxy.envoy.service.status.v3.ClientStatusResponse;
import io.grpc.Status;
import io.grpc.StatusException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The servers behind one source, each of which knows only its own nodes. For one thread. */
final class Replicas implements AutoCloseable {
  private static final int MAX_REPLICAS = 64;
  private static final Duration LEAST_TIMEOUT = Duration.ofSeconds(5);

  /** Looks a host name up. */
  interface Resolver {
    InetAddress[] addressesOf(String host) throws UnknownHostException;
  }

  private final CsdsSource source;
  private final Contents contents;
  private final Resolver resolver;
  private final Duration timeout;
  private final ClientStatusRequest request;
  private final @Nullable GoogleTokens google;
  private final SortedMap<String, Replica> replicas = new TreeMap<>();

  Replicas(CsdsSource source, Contents contents, CsdsCollector.Timing timing, Resolver resolver) {
    this.source = source;
    this.contents = contents;
    this.resolver = resolver;
    this.request = CsdsRequests.of(source);
    this.google = source.google() == null ? null : new GoogleTokens(source.google());
    // A poll waits for all, so one that hangs must not let the others' answers grow old.
    Duration patience = Collections.max(List.of(LEAST_TIMEOUT, timing.interval()));
    this.timeout =
        source.everyAddress()
            ? Collections.min(List.of(timing.timeout(), patience))
            : timing.timeout();
  }

  /**
   * If only some fail, the feed has a failure beside the others' new answers and their own last.
   */
  Feed<CsdsSnapshot> poll(Feed<CsdsSnapshot> last, Instant began) throws InterruptedException {
    Map<String, String> headers = new HashMap<>();
    try {
      findReplicas();
      if (google != null) {
        google.forEachHeader(source.address(), headers::put);
      }
    } catch (StatusException e) {
      return last.failed(
          new CsdsFailures(timeout, false, false).of(e.getStatus(), source.name(), began));
    }
    Map<Replica, CompletableFuture<ClientStatusResponse>> asked = new LinkedHashMap<>();
    replicas.values().forEach(replica -> asked.put(replica, replica.ask(headers)));
    List<PollFailure> failures = new ArrayList<>();
    for (var entry : asked.entrySet()) {
      Replica replica = entry.getKey();
      try {
        replica.nodes = replica.answers.read(entry.getValue().get(), began).nodes();
      } catch (ExecutionException e) {
        failures.add(replica.connection.explain(e, replica.name, began));
      }
    }
    if (failures.size() == replicas.size()) {
      return last.failed(failures.get(0));
    }
    Map<String, Intent> nodes = new HashMap<>();
    replicas
        .values()
        .forEach(
            replica ->
                replica.nodes.forEach((id, intent) -> nodes.merge(id, intent, Replicas::likelier)));
    return new Feed<>(
        true, new CsdsSnapshot(began, nodes), failures.isEmpty() ? null : failures.get(0));
  }

  /** A replica that a node has left may list it until it notices the dead stream. */
  private static Intent likelier(Intent one, Intent other) {
    return Comparator.comparing(Intent::readAt)
                .thenComparing(Replicas::lastAckedSend)
                .compare(other, one)
            > 0
        ? other
        : one;
  }

  private static Instant lastAckedSend(Intent intent) {
    return intent.resources().values().stream()
        .filter(
            intended ->
                intended.delivery() == Intended.Delivery.ACKED
                    || intended.delivery() == Intended.Delivery.NACKED)
        .flatMap(intended -> Stream.ofNullable(intended.sentAt()))
        .max(Comparator.naturalOrder())
        .orElse(Instant.MIN);
  }

  private void findReplicas() throws StatusException {
    if (!source.everyAddress()) {
      replicas.computeIfAbsent(source.name(), name -> new Replica(name, null));
      return;
    }
    Map<String, InetAddress> found = new HashMap<>();
    try {
      for (InetAddress ip : resolver.addressesOf(source.address().host())) {
        found.put(source.name() + " (" + ip.getHostAddress() + ")", ip);
      }
    } catch (UnknownHostException e) {
      throw Status.UNAVAILABLE.withCause(e).asException();
    }
    if (found.size() > MAX_REPLICAS) {
      throw Status.OUT_OF_RANGE
          .withDescription(found.size() + " addresses (expected: at most " + MAX_REPLICAS + ")")
          .asException();
    }
    replicas.values().stream()
        .filter(replica -> !found.containsKey(replica.name))
        .forEach(replica -> replica.connection.close());
    replicas.keySet().retainAll(found.keySet());
    found.forEach((name, ip) -> replicas.computeIfAbsent(name, unused -> new Replica(name, ip)));
  }

  @Override
  public void close() {
    replicas.values().forEach(replica -> replica.connection.close());
  }

  private final class Replica {
    final String name;
    final CsdsConnection connection;
    final CsdsAnswers answers = new CsdsAnswers(contents);
    Map<String, Intent> nodes = Map.of();

    Replica(String name, @Nullable InetAddress ip) {
      this.name = name;
      this.connection =
          new CsdsConnection(
              source.address(), ip, source.credentials(), timeout, source.maxAnswerBytes());
    }

    CompletableFuture<ClientStatusResponse> ask(Map<String, String> headers) {
      if (!connection.takesKnownContents()) {
        return connection.ask(request, headers);
      }
      return connection.ask(KnownContents.listedIn(request, answers.known()), headers);
    }
  }
}
