package dev.afterack.controlplane.client;

import java.time.Instant;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells a failure of the awaited contents from one that earlier contents left behind. Right after a
 * fix or a rollback is published, the gate still fails on what it replaces.
 *
 * <p>This decides only whether a wait may end early. A pass always comes from the gate.
 */
record Blame(Gate gate, Instant calledAt) {
  private static final Pattern ESCAPE = Pattern.compile("\\\\([\\\\btnfr])");

  /** Takes the resource on a proxy for which the gate fails. */
  boolean fallsOnAwaited(JsonObject resource) {
    return switch (resource.text("state")) {
      // The gate looks at what a resource needs only once its own contents are the wanted ones.
      case "effective" -> gate.name.equals("effective");
      case "failed" -> areAwaited(resource, "live", "version");
      case "rejected", "stale", "missing" -> areAwaited(resource, "intended", "intendedVersion");
      default -> false;
    };
  }

  private boolean areAwaited(JsonObject resource, String side, String versionField) {
    JsonObject contents = resource.object(side);
    Instant since = resource.timeOrNull("since");
    // Where contents cannot be matched, all that tells is whether the failure is new.
    boolean isNew = since != null && !since.isBefore(calledAt);
    if (contents.isEmpty() || !gate.name.equals("effective")) {
      return isNew;
    }
    String version = resource.textOrNull(versionField);
    String intendedVersion = resource.textOrNull("intendedVersion");
    boolean areIntended =
        contents.equals(resource.object("intended"))
            || (version != null && version.equals(intendedVersion));
    String json = contents.toString();
    return all(
            "version",
            wanted -> wanted.equals(version) || (areIntended && wanted.equals(intendedVersion)))
        && all("intended", wanted -> areIntended || !Boolean.parseBoolean(wanted))
        && all("contains", text -> holds(json, text))
        && all("absent", text -> !holds(json, text))
        && all(
            "digest",
            wanted ->
                side.equals("live")
                    ? wanted.equalsIgnoreCase(resource.textOrNull("digest"))
                    : isNew)
        && all("changedSince", wanted -> isNew);
  }

  private boolean all(String parameter, Predicate<String> holds) {
    return gate.parameters.values(parameter).stream().allMatch(holds);
  }

  /** As the gate reads text: whatever JSON's spacing or escapes. */
  static boolean holds(String json, String text) {
    String compact = text.replaceAll("\"\\s*:\\s+", "\":");
    String respelled =
        ESCAPE
            .matcher(compact)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(JsonObject.escape(escape.group().translateEscapes())));
    return Stream.of(text, compact, respelled, JsonObject.escape(text)).anyMatch(json::contains);
  }
}
