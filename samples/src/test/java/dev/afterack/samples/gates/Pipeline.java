package dev.afterack.samples.gates;

import dev.afterack.samples.gates.Gates.Decision;
import dev.afterack.samples.gates.Gates.Query;
import dev.afterack.samples.gates.Kind.Fate;
import dev.afterack.samples.scenario.Sources;
import dev.afterack.samples.testbed.Connection;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Push;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.ResourceType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Pushes to a lane, asks its gates at once, and holds each answer against real traffic. */
final class Pipeline implements AutoCloseable {
  /** More than Envoy has workers, since each of them applies a change by itself. */
  private static final int CONNECTIONS = 3;

  /** One Afterack's answer to one push. {@code wrong} is empty unless the answer was. */
  record Step(
      Kind kind,
      Sources sources,
      String naming,
      Query query,
      Decision decision,
      Duration took,
      String wrong) {
    @Override
    public String toString() {
      return "%s%s, %s: %s -> %s after %d ms: %s"
          .formatted(
              wrong.isEmpty() ? "" : "!! " + wrong + " !! ",
              kind,
              sources,
              query,
              decision.status(),
              took.toMillis(),
              decision.reason());
    }
  }

  /** A way to tell the gate which contents are wanted. */
  private record Naming(String name, Function<Lane.Sent, Query> query) {}

  private final Random random;
  private final Lane lane;
  private final List<String> extraParameters;
  private final ExecutorService askers = Executors.newCachedThreadPool();

  /** What each subject's dump is sure to show, if anything is. */
  private final Map<Subject, Revision> shown = new EnumMap<>(Subject.class);

  /** Revisions to roll back to, whose digest is known since they were once in effect. */
  private final Map<Subject, Map.Entry<Revision, String>> digests = new EnumMap<>(Subject.class);

  private int revisions;

  Pipeline(Protocol protocol, long seed, Duration drainTime, String... extraParameters) {
    this.extraParameters = List.of(extraParameters);
    random = new Random(seed);
    Revision first = Revision.numbered(0);
    lane = new Lane(protocol, first, random.nextLong(), drainTime);
    for (Subject subject : Subject.values()) {
      shown.put(subject, first);
      // A listener holds its port, so its digest differs from proxy to proxy.
      if (subject.type() != ResourceType.LISTENER) {
        digests.put(
            subject,
            Map.entry(
                first,
                lane.gates()
                    .get(0)
                    .digest(lane.envoys().get(0), subject.type().word(), subject.word())));
      }
    }
  }

  List<Step> push(Kind kind) {
    Subject subject = kind.subject();
    Revision before = shown.remove(subject);
    Map.Entry<Revision, String> known = digests.get(subject);
    boolean rollsBack =
        random.nextInt(5) == 0
            && known != null
            && before != null
            && !before.equals(known.getKey())
            && kind.equals(Kind.repairOf(subject));
    Revision revision =
        rollsBack && known != null ? known.getKey() : Revision.numbered(++revisions);
    List<Naming> namings =
        lane.gates().stream()
            .map(
                gates ->
                    rollsBack && known != null
                        ? naming(subject, "digest", sent -> known.getValue())
                        : pickNaming(kind, revision, before, gates.sources()))
            .toList();
    // Nothing records a listener's version if the next one comes before any poll.
    boolean byVersion = namings.stream().anyMatch(naming -> naming.name().equals("version"));
    ResourceType spared =
        byVersion && subject.type() == ResourceType.LISTENER ? subject.type() : null;

    List<List<Connection>> old = lane.gates().stream().map(unused -> connect(subject)).toList();
    if (kind.fate() == Fate.WITHHELD) {
      lane.envoys().forEach(envoy -> envoy.xds().withhold(subject.type(), subject.word()));
    }
    Lane.Sent sent =
        lane.sendAndSpare(envoy -> kind.resources().apply(lane.site(envoy), revision), spared);
    CompletableFuture<?> settled = CompletableFuture.runAsync(() -> settle(kind, sent), askers);
    List<CompletableFuture<Step>> steps = new ArrayList<>();
    for (int i = 0; i < namings.size(); i++) {
      Gates gates = lane.gates().get(i);
      Naming naming = namings.get(i);
      List<Connection> connections = old.get(i);
      steps.add(
          CompletableFuture.supplyAsync(
              () -> {
                Query query =
                    naming.query().apply(sent).with(extraParameters.toArray(String[]::new));
                Decision decision =
                    kind.isGood() ? gates.await(query) : gates.watch(query, settled::isDone);
                Duration took = Duration.between(sent.at(), Instant.now());
                return new Step(
                    kind,
                    gates.sources(),
                    naming.name(),
                    query,
                    decision,
                    took,
                    judge(kind, revision, decision, connections));
              },
              askers));
    }
    List<Step> done = steps.stream().map(CompletableFuture::join).toList();
    settled.join();
    old.forEach(connections -> connections.forEach(Connection::close));
    if (kind.fate() == Fate.WITHHELD) {
      lane.each(xds -> xds.release(subject.type())).forEach(Push::answers);
    } else if (kind.fate() != Fate.BROKEN) {
      shown.put(subject, revision);
    }
    return done;
  }

  /** Waits for Envoy's answer, and sends what was refused again, as most control planes do. */
  private void settle(Kind kind, Lane.Sent sent) {
    if (kind.fate() == Fate.BROKEN) {
      sent.pushes().forEach(Push::answers);
      if (kind.subject().type() == ResourceType.EXTENSION) {
        // A repair in the same poll as a NACK leaves the same counts as a config that fails to
        // build.
        lane.spare(ResourceType.EXTENSION);
      }
      lane.each(xds -> xds.resend(kind.subject().type(), kind.subject().word()))
          .forEach(Push::answers);
    } else if (kind.fate() == Fate.USELESS) {
      sent.pushes().forEach(Push::answers);
    }
  }

  private Naming pickNaming(
      Kind kind, Revision revision, @Nullable Revision before, Sources sources) {
    Subject subject = kind.subject();
    List<Naming> namings = new ArrayList<>();
    // A withheld listener is sent unchanged under the new version, which only CSDS can expose.
    if (kind.fate() != Fate.WITHHELD
        || subject.type() != ResourceType.LISTENER
        || sources == Sources.ADMIN_AND_CSDS) {
      namings.add(naming(subject, "version", Lane.Sent::version));
    }
    namings.add(naming(subject, "changedSince", sent -> sent.at().toString()));
    // For extension configs, this bed's CSDS reports what was last sent as what is intended.
    boolean intentIsHidden =
        kind.fate() == Fate.WITHHELD && subject.type() == ResourceType.EXTENSION;
    if (sources == Sources.ADMIN_AND_CSDS && !intentIsHidden) {
      namings.add(naming(subject, "intended", sent -> "true"));
    }
    if (subject == Subject.CERTIFICATE) {
      Naming serial =
          new Naming(
              "serial",
              sent ->
                  Query.certificate(subject.word(), "serial=" + revision.certificate().serial()));
      Naming sha256 =
          new Naming(
              "sha256",
              sent ->
                  Query.certificate(subject.word(), "sha256=" + revision.certificate().sha256()));
      namings.addAll(List.of(serial, serial, sha256, sha256));
    } else {
      namings.add(naming(subject, "contains", sent -> revision.path()));
      if (before != null) {
        namings.add(naming(subject, "absent", sent -> before.path()));
      }
    }
    return namings.get(random.nextInt(namings.size()));
  }

  private static Naming naming(
      Subject subject, String parameter, Function<Lane.Sent, String> value) {
    return new Naming(
        parameter,
        sent -> Query.effective(subject.resource(), parameter + "=" + value.apply(sent)));
  }

  /** Keep-alive connections that Envoy has already answered on. They keep their certificate. */
  private List<Connection> connect(Subject subject) {
    List<Connection> connections = new ArrayList<>();
    for (Envoy envoy : lane.envoys()) {
      for (int i = 0; i < CONNECTIONS && subject != Subject.CERTIFICATE; i++) {
        Connection connection = subject.client(envoy).connect();
        connection.get("/");
        connections.add(connection);
      }
    }
    return connections;
  }

  private String judge(Kind kind, Revision revision, Decision decision, List<Connection> old) {
    Subject subject = kind.subject();
    if (decision.pass()) {
      for (Connection connection : old) {
        Reply reply = connection.get(revision.path());
        if (!reply.failed() && !subject.shows(revision, reply)) {
          return "wrong pass: an old connection got " + reply;
        }
      }
    }
    for (Envoy envoy : lane.envoys()) {
      for (int i = 0; i < CONNECTIONS; i++) {
        Reply reply = subject.client(envoy).get(revision.path());
        if (subject.shows(revision, reply) != kind.isGood()) {
          return (decision.pass() ? "wrong pass" : "not the kind of push it claims to be")
              + ": a new connection got "
              + reply;
        }
      }
    }
    if (decision.pass() != kind.isGood()) {
      return decision.pass() ? "wrong pass: a bad push" : "a good push did not pass";
    }
    return decision.pass() && decision.total() != lane.envoys().size()
        ? "wrong pass: not every proxy was asked"
        : "";
  }

  @Override
  public void close() {
    askers.shutdownNow();
    lane.close();
  }
}
