package dev.afterack.controlplane.client;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Which transitions to follow, and from where. Every filter must hold. Immutable. */
public final class Transitions {
  final Parameters filters;
  final @Nullable String position;

  private Transitions(Parameters filters, @Nullable String position) {
    this.filters = filters;
    this.position = position;
  }

  /** All of them, from the moment that the feed is {@linkplain TransitionFeed#ready ready}. */
  public static Transitions all() {
    return new Transitions(Parameters.NONE, null);
  }

  public Transitions onProxy(String id) {
    return where("proxy", id);
  }

  public Transitions ofResource(ResourceId resource) {
    return where("resource", resource.toString());
  }

  /** Of every resource with this {@linkplain ResourceId#type type}. */
  public Transitions ofType(String type) {
    return where("type", type);
  }

  /** Of findings with this code. */
  public Transitions withCode(String code) {
    return where("code", code);
  }

  public Transitions ofKind(Transition.Kind kind) {
    if (kind == Transition.Kind.OTHER) {
      throw new IllegalArgumentException("kind: OTHER (expected: a kind that has a name)");
    }
    return where("kind", kind.name().toLowerCase(Locale.ROOT));
  }

  /** Resumes after a position from {@link TransitionListener#onPosition}; null starts now. */
  public Transitions after(@Nullable String position) {
    String trimmed = position == null ? null : position.strip();
    if (trimmed != null && !trimmed.matches("[!-~]+")) {
      throw new IllegalArgumentException(
          "position: \"" + position + "\" (expected: one that a feed gave, or null)");
    }
    return new Transitions(filters, trimmed);
  }

  private Transitions where(String name, String value) {
    return new Transitions(filters.plus(name, value), position);
  }

  @Override
  public String toString() {
    return "Transitions[" + filters + (position == null ? "" : " after " + position) + "]";
  }
}
