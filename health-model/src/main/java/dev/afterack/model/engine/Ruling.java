package dev.afterack.model.engine;

import dev.afterack.model.Assessment;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Keepsake;
import dev.afterack.model.Memory;
import dev.afterack.model.Problem;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.Severity;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Mark;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.PollFailure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Decides which claims and proofs count yet, and which earlier findings still stand. */
final class Ruling {
  /** The grace token of an open finding, so that a restart of Afterack does not wait again. */
  private static final String GRACED = "finding/graced/";

  /** For an open finding that only CSDS shows, the live digest that it was about. */
  private static final String FROM_INTENT = "finding/intent/";

  /** For each resource that only CSDS holds something against, its live digest. */
  private static final String DISPUTED = "disputed/";

  private final Scene scene;
  private final Sightings sightings;
  private final Memory memory;
  private final Map<String, String> notesBefore;
  private final Map<Problem, Finding> wasOpen = new HashMap<>();
  private final Map<Problem, Finding> open = new HashMap<>();
  private final Map<String, String> notes = new HashMap<>();
  private final List<Mark> marks;
  private final SortedMap<ResourceKey, String> awaited;
  private final Set<ResourceKey> doubted = new HashSet<>();
  private final boolean sameProcess;

  Ruling(
      Scene scene,
      Report report,
      Sightings sightings,
      Memory memory,
      boolean restarted,
      boolean evidenceLacks) {
    this.scene = scene;
    this.sightings = sightings;
    this.memory = memory;
    this.sameProcess = !restarted;
    this.notesBefore = restarted ? Map.of() : memory.keepsake().notes();
    this.marks = new ArrayList<>(report.marks());
    this.awaited = new TreeMap<>(report.awaited());
    memory.keepsake().findings().forEach(finding -> wasOpen.put(finding.problem(), finding));
    report.claims().forEach(this::weigh);
    report.proofs().keySet().forEach(this::weighProof);
    if (!evidenceLacks && scene.intent() == null && scene.evidence().csds().configured()) {
      scene.notes().under(DISPUTED).forEach(this::keepDisputed);
    }
    for (Finding finding : wasOpen.values()) {
      if (!open.containsKey(finding.problem())
          && (evidenceLacks ? outlivesSilence(finding) : outlivesCsds(finding))) {
        carry(finding);
      }
    }
  }

  private void weigh(Claim claim) {
    Problem problem = claim.problem();
    scene.policy().overrides().stream()
        .filter(override -> override.covers(problem))
        .findFirst()
        .ifPresent(claim::overrideWith);
    if (claim.restsOnIntent() && scene.hasAdmin()) {
      claim
          .marks()
          .forEach(mark -> scene.notes().pass(DISPUTED + mark.key(), liveDigest(mark.key())));
    }
    Finding earlier = wasOpen.get(problem);
    Claim.Grace grace = claim.grace();
    boolean counts;
    if (grace != null) {
      counts =
          (earlier != null && grace.token().equals(notesBefore.get(GRACED + problem)))
              || sightings.hasOutlastedGrace(problem + " " + grace.token(), readAt(claim));
    } else {
      counts =
          (earlier != null && sameProcess)
              || sightings.isConfirmed(problem.toString(), claim.restsOnIntent());
    }
    if (!counts) {
      hold(claim);
      return;
    }
    Instant firstSeen =
        sightings.firstSeen(grace == null ? problem.toString() : problem + " " + grace.token());
    open.put(problem, claim.toFinding(scene, earlier != null ? earlier.since() : firstSeen));
    marks.addAll(claim.marks());
    if (grace != null) {
      notes.put(GRACED + problem, grace.token());
    }
    if (claim.restsOnIntent() && scene.hasAdmin()) {
      notes.put(FROM_INTENT + problem, liveDigest(problem.resource()));
    }
  }

  /** The time up to which the claim is known to have held. */
  private Instant readAt(Claim claim) {
    PollFailure failure = scene.evidence().admin().failure();
    if (failure != null && claim.problem().code() == FindingCode.PROXY_UNREACHABLE) {
      return failure.at();
    }
    Intent intent = scene.intent();
    Instant admin = scene.admin().readAt();
    return claim.restsOnIntent() && intent != null && intent.readAt().isBefore(admin)
        ? intent.readAt()
        : admin;
  }

  private void hold(Claim claim) {
    Claim.Grace grace = claim.grace();
    String reason = grace != null ? grace.reason() : "Checking again: " + claim.message();
    claim.marks().forEach(mark -> marks.add(new Mark(mark.key(), ResourceState.PENDING, reason)));
    if (grace == null && claim.severity() != Severity.INFO) {
      doubted.add(claim.problem().resource());
      doubted.addAll(claim.related());
    }
    if (grace == null && claim.severity() == Severity.ERROR) {
      awaited.putIfAbsent(claim.problem().resource(), reason);
    }
  }

  private void weighProof(ResourceKey key) {
    if (scene.admin().unsettled().isEmpty()) {
      return;
    }
    Assessment before = sameProcess ? memory.assessment() : null;
    ResourceStatus was = before == null ? null : before.resources().get(key);
    String digest = liveDigest(key);
    boolean stands =
        was != null && was.state() == ResourceState.EFFECTIVE && digest.equals(was.digest());
    if (!stands && !sightings.isConfirmed("proof " + key + " " + digest, false)) {
      String reason =
          "Envoy changed during the poll, so a second read must confirm that it is loaded.";
      marks.add(new Mark(key, ResourceState.PENDING, reason));
      awaited.putIfAbsent(key, reason);
    }
  }

  /** Silence heals nothing, except that an answer which came too late ends unreachability. */
  private boolean outlivesSilence(Finding finding) {
    return finding.code() != FindingCode.PROXY_UNREACHABLE
        || scene.evidence().admin().failure() != null
        || !scene.hasAdmin();
  }

  /** While CSDS is silent, what it showed stands until the live contents change. */
  private boolean outlivesCsds(Finding finding) {
    return scene.awaitsIntent(finding.resource().type())
        && liveDigest(finding.resource()).equals(notesBefore.get(FROM_INTENT + finding.problem()));
  }

  /** Nor does that silence settle what was still on its way, or was refused along with another. */
  private void keepDisputed(String resource, String digest) {
    if (resource.indexOf('/') == resource.length() - 1) {
      return; // The proxy itself has no state.
    }
    ResourceKey key = ResourceKey.parse(resource);
    if (liveDigest(key).equals(digest)) {
      scene.notes().keep(DISPUTED + resource, digest);
      marks.add(
          new Mark(
              key,
              ResourceState.UNVERIFIED,
              "It was not as intended when CSDS last told of it, and has not changed; CSDS would tell."));
    }
  }

  private void carry(Finding finding) {
    open.put(finding.problem(), finding);
    for (String kind : List.of(GRACED, FROM_INTENT)) {
      String note = notesBefore.get(kind + finding.problem());
      if (note != null) {
        notes.put(kind + finding.problem(), note);
      }
    }
    Keepsake.Recorded state = memory.keepsake().states().get(finding.resource());
    if (state != null) {
      marks.add(new Mark(finding.resource(), state.state(), finding.message()));
    }
  }

  private String liveDigest(ResourceKey key) {
    Content content = scene.graph().content(key);
    return content == null ? "" : content.digest();
  }

  /** Worst first. */
  List<Finding> findings() {
    return open.values().stream().sorted(Finding.WORST_FIRST).toList();
  }

  List<Mark> marks() {
    return marks;
  }

  SortedMap<ResourceKey, String> awaited() {
    return awaited;
  }

  Set<ResourceKey> doubted() {
    return Set.copyOf(doubted);
  }

  void writeNotes(Map<String, String> kept) {
    kept.keySet().removeIf(key -> key.startsWith(GRACED) || key.startsWith(FROM_INTENT));
    kept.putAll(notes);
  }
}
