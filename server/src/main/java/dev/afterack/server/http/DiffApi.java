package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Word;
import dev.afterack.model.content.Comparison;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Likeness;
import dev.afterack.model.content.Value;
import dev.afterack.server.json.Json;
import dev.afterack.server.timeline.Alignment;
import dev.afterack.server.timeline.Outline;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * {@code /api/v1/diffs}: one proxy's live contents beside others, as lines that are ready to diff.
 */
record DiffApi(Backend backend) {
  private enum Against implements Word {
    INTENDED,
    LAST_GOOD,
    COMMONEST
  }

  private record Base(
      Value tree, @Nullable String digest, @Nullable String version, @Nullable Instant replacedAt) {
    static final Base NONE = new Base(Value.ABSENT, null, null, null);
  }

  JsonNode get(Query query, ResourceKey key) {
    query.allow("proxy", "against");
    Optional<Against> asked = query.one("against", text -> Word.parse(Against.class, text));
    Optional<String> proxy = query.one("proxy", id -> id);
    List<Holding> all = Holding.all(backend.view(), key);
    Holding holding =
        all.stream()
            .filter(each -> proxy.map(each.holder().id()::equals).orElse(true))
            .min(Comparator.comparing(Holding::sortKey))
            .orElseThrow(
                () ->
                    HttpProblem.notFound(
                        "Proxy " + proxy.orElse("") + " has no " + key.described() + "."));
    ResourceStatus status = holding.status();
    Likeness likeness = likeness(status);
    Against against =
        asked.orElse(likeness == Likeness.DIFFERENT ? Against.INTENDED : Against.LAST_GOOD);
    Base base =
        switch (against) {
          case INTENDED -> intended(status, likeness);
          case LAST_GOOD -> lastGood(holding);
          case COMMONEST -> commonest(all);
        };
    if (asked.isEmpty() && !base.tree().isPresent() && status.intended() != null) {
      against = Against.INTENDED;
      base = intended(status, likeness);
    }
    if (against != Against.INTENDED) {
      likeness =
          Objects.equals(base.digest(), status.digest()) ? Likeness.SAME : Likeness.DIFFERENT;
    }
    Outline outline = Outline.of(base.tree(), printed(shown(key, status.live())));
    ObjectNode json =
        Json.object()
            .put("against", against.word())
            .put(
                "likeness",
                base.tree().isPresent() ? likeness.name().toLowerCase(Locale.ROOT) : null)
            .put("baseDigest", base.digest())
            .put("baseVersion", base.version())
            .put("replacedAt", Json.time(base.replacedAt()))
            .put("cut", outline.isCut());
    outline.left().forEach(json.putArray("base")::add);
    outline.right().forEach(json.putArray("live")::add);
    return json.set("holder", RolloutApi.row(holding));
  }

  private static Likeness likeness(ResourceStatus status) {
    Content live = status.live();
    if (live == null) {
      return status.intended() == null ? Likeness.INCOMPARABLE : Likeness.DIFFERENT;
    }
    // Only the model knows of hosts that Envoy rightly retains.
    return status.key().type() == ResourceType.ENDPOINTS
            && status.provenance().asIntended()
            && status.intended() != null
        ? Likeness.SAME
        : Comparison.of(status.key().type(), status.intended(), live).likeness();
  }

  private static Base intended(ResourceStatus status, Likeness likeness) {
    if (status.intended() == null) {
      return Base.NONE;
    }
    Value live = shown(status.key(), status.live());
    Value tree =
        likeness == Likeness.DIFFERENT
            ? Alignment.of(shown(status.key(), status.intended()), live)
            : live;
    return new Base(printed(tree), null, status.intendedVersion(), null);
  }

  private Base lastGood(Holding holding) {
    ResourceKey key = holding.status().key();
    return backend
        .past()
        .lastGood(holding.holder().id(), key)
        .map(
            good ->
                new Base(
                    shown(key, Json.value(good.json())),
                    good.digest(),
                    good.version(),
                    good.replacedAt()))
        .orElse(Base.NONE);
  }

  private static Base commonest(List<Holding> all) {
    return Holding.grouped(all, ResourceStatus::digest).stream()
        .findFirst()
        .map(group -> group.get(0).status())
        .map(
            status ->
                new Base(
                    printed(shown(status.key(), status.live())),
                    status.digest(),
                    status.version(),
                    null))
        .orElse(Base.NONE);
  }

  /** Without fingerprints, so that trees are equal where their lines are. */
  private static Value printed(Value tree) {
    return tree.isPresent() ? Json.value(tree.toString()) : tree;
  }

  private static Value shown(ResourceKey key, @Nullable Content content) {
    return content == null ? Value.ABSENT : shown(key, content.tree());
  }

  private static Value shown(ResourceKey key, Value tree) {
    return key.type() == ResourceType.ENDPOINTS ? Alignment.ofEndpoints(tree) : tree;
  }
}
