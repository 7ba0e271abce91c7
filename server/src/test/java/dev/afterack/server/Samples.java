package dev.afterack.server;

import dev.afterack.model.Assessment;
import dev.afterack.model.BlindSpot;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Proxy;
import dev.afterack.model.Readiness;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.Sync;
import dev.afterack.model.Verdict;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.server.fleet.SourceStatus;
import dev.afterack.server.fleet.Watched;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Assessed proxies, made by hand and read just now. */
public final class Samples {
  public static final Instant SINCE = Instant.parse("2025-01-01T00:00:00Z");
  public static final String FINGERPRINT = "f1n6erpr1nt";

  private Samples() {}

  public static Watched healthy(String id, ResourceStatus... resources) {
    return proxy(id, Verdict.OK, List.of(), resources);
  }

  public static Watched failing(String id) {
    return proxy(
        id,
        Verdict.FAILING,
        List.of(
            finding(FindingCode.SECRET_NOT_LOADED, ResourceKey.parse("secret/tls"), "Bad key.")),
        resource("listener/https", ResourceState.EFFECTIVE),
        resource("secret/tls", ResourceState.FAILED));
  }

  public static Watched proxy(
      String id, Verdict verdict, List<Finding> findings, ResourceStatus... resources) {
    Instant now = Instant.now();
    SortedMap<ResourceKey, ResourceStatus> byKey = new TreeMap<>();
    for (ResourceStatus resource : resources) {
      byKey.put(resource.key(), resource);
    }
    Assessment assessment =
        new Assessment(
            verdict,
            "The reason.",
            Sync.ACKED,
            now,
            null,
            now.plus(Duration.ofHours(1)),
            null,
            null,
            findings,
            byKey,
            new TreeMap<>(),
            List.of(new BlindSpot("csds", "Intent is not known.", "Add --csds.")),
            Map.of(),
            Map.of(),
            new Readiness(null, SINCE, true, Set.of(), ""),
            false);
    return new Watched(
        new Proxy(id, Map.of("app", id.replaceFirst("-\\d+$", "")), assessment),
        new SourceStatus(SourceStatus.Kind.ADMIN, "unix:/run/" + id, id, null, now));
  }

  public static Assessment wantingAnotherLook(Assessment a, Instant readAt) {
    return new Assessment(
        a.verdict(),
        a.reason(),
        a.sync(),
        readAt,
        a.csdsReadAt(),
        a.freshUntil(),
        a.process(),
        a.notLive(),
        a.findings(),
        a.resources(),
        a.awaited(),
        a.visibility(),
        a.certificates(),
        a.upstreams(),
        a.readiness(),
        true);
  }

  public static Finding finding(FindingCode code, ResourceKey subject, String message) {
    return new Finding(
        code,
        code.severity(),
        subject,
        List.of(),
        List.of(ResourceKey.parse("listener/https")),
        message,
        "Send a matching key.",
        List.of(new Finding.Excerpt("/certs", "serial 1", SINCE)),
        SINCE);
  }

  public static ResourceStatus resource(String key, ResourceState state) {
    Content live =
        Content.of(
            Struct.of(Map.of("name", new Value.Text(key), "key", new Value.Redacted(FINGERPRINT))));
    return new ResourceStatus(
        ResourceKey.parse(key),
        state,
        true,
        "Because.",
        "v1",
        null,
        live,
        null,
        SINCE,
        List.of(),
        List.of());
  }
}
