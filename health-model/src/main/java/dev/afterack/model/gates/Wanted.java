package dev.afterack.model.gates;

import dev.afterack.model.Provenance;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.content.Content;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The contents that a caller of the {@code effective} gate is asking about. Every part must hold.
 */
final class Wanted {
  private static final Duration CLOCKS_AGREE = Duration.ofSeconds(10);

  private final List<String> contains;
  private final List<String> absent;
  private final @Nullable String digest;
  private final @Nullable String version;
  private final @Nullable Instant changedSince;
  private final boolean intended;

  Wanted(Parameters parameters) {
    contains = parameters.all("contains", Function.identity());
    absent = parameters.all("absent", Function.identity());
    digest = parameters.one("digest", Wanted::parseDigest).orElse(null);
    version = parameters.one("version", Function.identity()).orElse(null);
    changedSince = parameters.one("changedSince", Wanted::parseTime).orElse(null);
    intended = parameters.flag("intended", false);
    if (contains.isEmpty()
        && absent.isEmpty()
        && digest == null
        && version == null
        && changedSince == null
        && !intended) {
      parameters.lacks(
          "which contents (expected: contains, absent, version, digest, changedSince or intended=true)");
    }
  }

  private static String parseDigest(String text) {
    if (!text.matches("\\p{XDigit}{32}")) {
      throw new IllegalArgumentException(text + " (expected: a resource's digest, 32 hex digits)");
    }
    return text.toLowerCase(Locale.ROOT);
  }

  private static Instant parseTime(String text) {
    try {
      // An unescaped + in a URL arrives as a space.
      return text.matches("\\d{9,10}")
          ? Instant.ofEpochSecond(Long.parseLong(text))
          : Instant.parse(text.replace(' ', '+'));
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          text + " (expected: a time such as 2026-01-31T12:00:00Z, or seconds since 1970)", e);
    }
  }

  /** Whether a fault is known to be about other contents, so that the wanted ones may yet work. */
  boolean isYetToCome(ResourceStatus faulty) {
    Content live = faulty.live();
    if (faulty.state() == ResourceState.FAILED) {
      Question.Reply objection = objection(faulty);
      return objection != null && objection.status() == GateStatus.PENDING;
    }
    Content sent = faulty.intended();
    String sentVersion = faulty.intendedVersion();
    boolean otherText =
        sent != null
            && !textDifference(sent).isEmpty()
            && (live == null || !textDifference(live).isEmpty());
    return otherText
        || (version != null
            && sentVersion != null
            && !sentVersion.equals(version)
            && !faulty.provenance().versions().contains(version));
  }

  /** Null if the live contents are the wanted ones. */
  Question.@Nullable Reply objection(ResourceStatus status) {
    Content live = status.live();
    if (live == null) {
      return reply(GateStatus.UNKNOWN, status, "is in no dump");
    }
    String difference = difference(live);
    Provenance provenance = status.provenance();
    if (difference.isEmpty() && version != null && !provenance.versions().contains(version)) {
      difference =
          provenance.versions().isEmpty()
              ? "is not known to be at version \"" + version + "\""
              : "is at version \"" + provenance.versions().get(0) + "\", not \"" + version + "\"";
    }
    Instant receivedAt = provenance.receivedAt();
    if (difference.isEmpty() && changedSince != null) {
      if (provenance.seenAt().isBefore(changedSince)
          || (receivedAt != null
              && receivedAt.isBefore(changedSince.truncatedTo(ChronoUnit.MILLIS)))) {
        difference = "has not changed since " + changedSince;
      } else if (isDatedOnlyByAFastClock(provenance)) {
        return reply(
            GateStatus.UNKNOWN,
            status,
            "was last updated before Afterack looked, by a clock that is ahead");
      } else if (receivedAt == null) {
        return reply(
            GateStatus.UNKNOWN,
            status,
            "has no time of its last update; its update_time stat would tell");
      }
    }
    if (!difference.isEmpty()) {
      return reply(GateStatus.PENDING, status, difference);
    }
    if (!intended || provenance.asIntended()) {
      return null;
    }
    return status.intended() != null || status.intendedVersion() != null
        ? reply(GateStatus.PENDING, status, "is not yet known to be as intended")
        : reply(GateStatus.UNKNOWN, status, "has no known intent; CSDS would tell");
  }

  private static boolean isDatedOnlyByAFastClock(Provenance provenance) {
    Instant receivedAt = provenance.receivedAt();
    return !provenance.seenAt().isAfter(provenance.knownSince())
        && receivedAt != null
        && receivedAt.isAfter(provenance.seenAt().plus(CLOCKS_AGREE));
  }

  private static Question.Reply reply(GateStatus verdict, ResourceStatus status, String words) {
    return Question.Reply.of(
        verdict, Sentences.capitalized(status.key().described()) + " " + words + ".");
  }

  /**
   * Whether earlier contents were already what is wanted. Only text can be, with another digest.
   */
  boolean wasMetBy(Content earlier) {
    return digest == null
        && version == null
        && changedSince == null
        && !intended
        && difference(earlier).isEmpty();
  }

  /**
   * Whether a flaw is in the very text that is wanted, or may have come with the contents. Of
   * contents that were there before Afterack looked, only text can tell that it did not.
   */
  boolean isDefeatedBy(Provenance.Flaw flaw, Provenance provenance) {
    boolean sawThemCome = provenance.seenAt().isAfter(provenance.knownSince());
    boolean isNew =
        !flaw.since().isBefore(provenance.seenAt())
            || (changedSince != null && !flaw.since().isBefore(changedSince));
    return (isNew && (sawThemCome || contains.isEmpty()))
        || contains.stream().anyMatch(text -> TextSearch.holds(flaw.piece().toString(), text));
  }

  private String difference(Content content) {
    if (digest != null && !digest.equals(content.digest())) {
      return "has digest " + content.digest();
    }
    return textDifference(content);
  }

  private String textDifference(Content content) {
    String json = contains.isEmpty() && absent.isEmpty() ? "" : content.toString();
    return Stream.concat(
            contains.stream()
                .filter(text -> !TextSearch.holds(json, text))
                .map(text -> "does not contain \"" + text + "\""),
            absent.stream()
                .filter(text -> TextSearch.holds(json, text))
                .map(text -> "still contains \"" + text + "\""))
        .findFirst()
        .orElse("");
  }
}
