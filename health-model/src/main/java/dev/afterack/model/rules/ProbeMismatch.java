package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.ProbePlan;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Notes;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.check.Trouble;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.Probe;
import dev.afterack.model.evidence.ProbeRound;
import dev.afterack.model.evidence.ProbeRound.Reach;
import dev.afterack.model.evidence.ProbeRound.Result;
import dev.afterack.model.evidence.Stats;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Connections to a listener's port do not all get what Envoy says that it serves. Only a port that
 * has been seen to lead to this Envoy is judged: behind a port forward, it may be anyone's.
 */
final class ProbeMismatch implements Rule {
  private static final String REACHED = "reached";
  private static final String NO_CERTIFICATE = "get no certificate";

  /**
   * A stranger gets one connection in (workers + 1), so it takes this many times that to miss it.
   */
  private static final int HITS_PER_SOCKET = 8;

  /** How one round went for one listener. */
  private record Score(int hits, int misses, String what) {}

  @Override
  public FindingCode code() {
    return FindingCode.PROBE_MISMATCH;
  }

  @Override
  public void check(Scene scene, Report report) {
    ProbeRound round = scene.admin().probes();
    if (round == null) {
      return;
    }
    ProbePlan plan = ProbePlan.of(scene);
    Map<Probe, List<Result>> results =
        round.results().stream().collect(Collectors.groupingBy(Result::probe));
    Map<String, List<Probe>> byListener =
        plan.probes().stream()
            .collect(Collectors.groupingBy(Probe::listener, TreeMap::new, Collectors.toList()));
    List<ResourceKey> unreached = new ArrayList<>();
    byListener.forEach(
        (name, probes) -> {
          ResourceKey listener = new ResourceKey(ResourceType.LISTENER, name);
          Map<Probe, String> standings = new HashMap<>();
          Map<Probe, Score> scores = new LinkedHashMap<>();
          for (Probe probe : probes) {
            List<Result> own = results.getOrDefault(probe, List.of());
            Score score =
                probe.isHandshake()
                    ? handshakes(probe, own)
                    : connections(scene, listener, round, own);
            scores.put(probe, score);
            standings.put(probe, standing(scene, probe, score, !own.isEmpty()));
          }
          if (standings.containsValue(REACHED)) {
            // A chain that never shook hands with us may just want another TLS version or curve.
            scores
                .entrySet()
                .removeIf(
                    each ->
                        each.getValue().what.equals(NO_CERTIFICATE)
                            && !REACHED.equals(standings.get(each.getKey())));
          } else {
            scores.clear();
            if (standings.values().stream().anyMatch(standing -> !standing.isEmpty())) {
              unreached.add(listener);
            }
          }
          follow(scene, listener, scores).ifPresent(report::raise);
        });
    noteBlindSpots(report, plan.leftAlone(), unreached);
  }

  private static Score handshakes(Probe probe, List<Result> results) {
    int hits = 0;
    int misses = 0;
    String what = "";
    for (Result result : results) {
      Certificate served = result.served();
      if (served != null && probe.certificates().stream().anyMatch(own -> isSame(own, served))) {
        hits++;
      } else if (result.reach() == Reach.CONNECTED) {
        misses++;
        what =
            served == null
                ? NO_CERTIFICATE
                : "get another certificate (serial " + served.serial() + ")";
      }
    }
    return new Score(hits, misses, what);
  }

  /** {@code /certs} gives no hash, so for a file the serial and the validity have to do. */
  private static boolean isSame(Certificate own, Certificate served) {
    return own.sha256().isEmpty()
        ? own.serial().equals(served.serial()) && own.notAfter().equals(served.notAfter())
        : own.sha256().equals(served.sha256());
  }

  /** Other traffic can only add to the count, so more than were made proves nothing. */
  private static Score connections(
      Scene scene, ResourceKey listener, ProbeRound round, List<Result> results) {
    Stats before = round.statsBefore();
    Stats now = scene.admin().stats();
    Content content = Objects.requireNonNull(scene.graph().content(listener));
    int made = (int) results.stream().filter(result -> result.reach() == Reach.CONNECTED).count();
    long counted =
        before == null || now == null
            ? -1
            : ProbePlan.arrivals(now, content) - ProbePlan.arrivals(before, content);
    if (counted < 0 || counted > made) {
      return new Score(0, 0, "");
    }
    return counted == made
        ? new Score(made, 0, "")
        : new Score(0, made - (int) counted, "are never seen by Envoy");
  }

  /** Empty while the probe has not been tried. */
  private static String standing(Scene scene, Probe probe, Score score, boolean tried) {
    String note =
        "probe/standing/" + probe.listener() + " " + probe.serverName() + " " + probe.inputs();
    String before = Objects.requireNonNullElse(scene.notes().get(note), "");
    String standing = score.hits > 0 ? REACHED : tried && before.isEmpty() ? "tried" : before;
    scene.notes().pass(note, standing);
    return standing;
  }

  private Optional<Claim> follow(Scene scene, ResourceKey listener, Map<Probe, Score> scores) {
    Notes notes = scene.notes();
    String hitsNote = "probe/hits/" + listener.name();
    String whatNote = "probe/missed/" + listener.name();
    int misses = scores.values().stream().mapToInt(Score::misses).sum();
    int hits = scores.values().stream().mapToInt(Score::hits).sum();
    int hitsSinceMiss =
        misses > 0
            ? 0
            : hits + Integer.parseInt(Objects.requireNonNullElse(notes.get(hitsNote), "0"));
    boolean healed = hitsSinceMiss >= HITS_PER_SOCKET * (scene.admin().process().concurrency() + 1);
    String earlier = notes.get(whatNote);
    // One bad round may be a stall or a restart.
    boolean lasts =
        Trouble.lasts(
            scene,
            code().word() + "/" + listener.name(),
            earlier == null ? 0 : misses,
            healed ? 1 : 0);
    String what =
        scores.entrySet().stream()
            .filter(each -> each.getValue().misses > 0)
            .map(each -> described(each.getKey()) + " " + each.getValue().what)
            .findFirst()
            .orElse(earlier);
    if (what == null || (healed && !lasts)) {
      return Optional.empty();
    }
    notes.pass(hitsNote, Integer.toString(hitsSinceMiss));
    if (!lasts) {
      notes.pass(whatNote, what);
      return Optional.empty();
    }
    notes.keep(whatNote, what);
    return Optional.of(
        new Claim(
                code(),
                listener,
                "Some "
                    + what
                    + " on "
                    + listener.described()
                    + ", as when another process shares the port; clients fare the same.")
            .mark(
                listener,
                ResourceState.UNVERIFIED,
                "Something else may answer on its port; probes that all reach Envoy would tell.")
            .excerpt("probe", what)
            .fix(
                "Look for another process on the port (ss -ltnp), or for something between. With enable_reuse_port: false, Envoy refuses to share it."));
  }

  private static String described(Probe probe) {
    return (probe.isHandshake() ? "handshakes" : "connections")
        + (probe.serverName().isEmpty() ? "" : " for " + probe.serverName())
        + " to port "
        + probe.port();
  }

  private static void noteBlindSpots(
      Report report, List<ResourceKey> leftAlone, List<ResourceKey> unreached) {
    if (!leftAlone.isEmpty()) {
      report.cannotSee(
          new BlindSpot(
              "probe",
              "No probe is made of "
                  + Sentences.resources(leftAlone)
                  + ", since its outcome could not be predicted.",
              "See which listeners can be probed in " + FindingCode.PROBE_MISMATCH.docs() + "."));
    }
    if (!unreached.isEmpty()) {
      report.cannotSee(
          new BlindSpot(
              "probe reach",
              "No probe has been seen to reach "
                  + Sentences.resources(unreached)
                  + ", so another process on the port is not noticed.",
              "Run Afterack where it can connect to the listener at the admin API's host."));
    }
  }
}
