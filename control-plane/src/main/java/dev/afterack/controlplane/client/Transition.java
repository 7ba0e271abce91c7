package dev.afterack.controlplane.client;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Something that changed on one proxy. Its texts come from the proxy, so escape them for display.
 *
 * @param id increases, and is never reused
 * @param resource of the type {@code proxy} where no single resource is meant
 * @param code the finding's, such as {@code wasm-not-loaded}
 * @param from the verdict, sync, severity or state before; null if there was none
 * @param to the same afterwards; null if a finding cleared, or a resource or proxy left
 * @param version the resource's, as Envoy reports it
 * @param digest of the resource's live contents
 */
public record Transition(
    long id,
    Instant at,
    String proxy,
    Kind kind,
    ResourceId resource,
    @Nullable String code,
    @Nullable String from,
    @Nullable String to,
    String message,
    @Nullable String version,
    @Nullable String digest) {
  /** What changed. */
  public enum Kind {
    /** The proxy's health. */
    VERDICT,
    /** What the proxy's ACKs say. */
    SYNC,
    FINDING,
    /** A resource's state. */
    RESOURCE,
    /** Another Envoy process took over. */
    RESTART,
    /** A kind that is newer than this library. */
    OTHER
  }

  static Transition from(JsonObject json) {
    String proxy = json.text("proxy");
    JsonObject resource = json.object("resource");
    return new Transition(
        json.number("id"),
        json.time("at"),
        proxy,
        json.word("kind", Kind.OTHER),
        new ResourceId(
            Objects.requireNonNullElse(resource.textOrNull("type"), "proxy"),
            Objects.requireNonNullElse(resource.textOrNull("name"), proxy)),
        json.textOrNull("code"),
        json.textOrNull("from"),
        json.textOrNull("to"),
        Objects.requireNonNullElse(json.textOrNull("message"), ""),
        json.textOrNull("version"),
        json.textOrNull("digest"));
  }
}
