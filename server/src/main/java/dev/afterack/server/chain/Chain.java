package dev.afterack.server.chain;

import dev.afterack.model.Assessment;
import dev.afterack.model.Finding;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.Severity;
import dev.afterack.model.Word;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is drawn of one proxy. Every part is either a node or counted in its kind's fold, and every
 * reference between two of those is a link. The order does not depend on what is at fault.
 *
 * @param focus the id of the focused node; null if none was asked for, or the proxy has no such
 * @param intended whether it shows the control plane's contents, for want of the proxy's own
 */
public record Chain(
    List<Node> nodes,
    List<Fold> folds,
    List<Link> links,
    @Nullable String focus,
    boolean intended) {

  /** Why one part is linked to another, from what matters most. */
  public enum Use implements Word {
    NEEDS,
    /** A service, a mirror, or a source of config or code. */
    CALLS,
    /** Only a version that is still warming refers to it. */
    AWAITS,
    /** It is fetched on demand, or nothing goes there now. */
    OPTIONAL
  }

  /**
   * One resource, filter chain or Wasm plugin.
   *
   * @param resource itself, or the resource that it lies in
   * @param status null inside a resource, and for what is only referred to
   */
  public record Node(
      String id,
      Kind kind,
      String name,
      String detail,
      ResourceKey resource,
      @Nullable ResourceStatus status,
      @Nullable Severity fault,
      @Nullable Finding finding) {}

  /** All parts of one kind that are not drawn. */
  public record Fold(String id, Kind kind, int count, int faults, @Nullable Severity fault) {}

  /** From one node or fold to another. */
  public record Link(String from, String to, Use use, @Nullable Severity fault) {
    private Link merged(Link other) {
      Use stronger = use.compareTo(other.use) < 0 ? use : other.use;
      return new Link(from, to, stronger, Faults.worse(fault, other.fault));
    }
  }

  public static Chain of(Assessment assessment, @Nullable String focusId) {
    boolean intended =
        assessment.adminReadAt() == null
            && assessment.resources().values().stream().allMatch(status -> status.live() == null);
    Wiring wiring = new Wiring(assessment, intended);
    Faults.mark(wiring, assessment.findings());
    List<Part> all = wiring.all();
    Part focus = focusId == null ? null : wiring.find(focusId);
    Set<Part> drawn = Selection.of(all, focus);
    return new Chain(
        all.stream().filter(drawn::contains).map(part -> node(part, assessment)).toList(),
        folds(all, drawn),
        links(all, drawn),
        focus == null ? null : focus.id,
        intended);
  }

  /**
   * Reads a node's id, which for a resource is {@code TYPE/NAME}.
   *
   * @throws IllegalArgumentException with the value and what was expected
   */
  public static String parseId(String text) {
    boolean ofPart =
        Arrays.stream(Kind.values())
            .anyMatch(kind -> kind.isPart() && text.startsWith(kind.word() + "/"));
    return ofPart ? text : ResourceKey.parse(text).toString();
  }

  private static Node node(Part part, Assessment assessment) {
    String detail = Captions.detail(part, assessment.upstreams().get(part.name));
    return new Node(
        part.id,
        part.kind,
        part.name,
        detail,
        part.resource,
        part.status,
        part.fault(),
        part.finding);
  }

  private static List<Fold> folds(List<Part> all, Set<Part> drawn) {
    Map<Kind, Fold> folds = new EnumMap<>(Kind.class);
    for (Part part : all) {
      if (!drawn.contains(part)) {
        Severity fault = part.fault();
        folds.merge(
            part.kind,
            new Fold(foldId(part), part.kind, 1, fault == null ? 0 : 1, fault),
            (sum, one) ->
                new Fold(
                    sum.id(),
                    sum.kind(),
                    sum.count() + 1,
                    sum.faults() + one.faults(),
                    Faults.worse(sum.fault(), one.fault())));
      }
    }
    return List.copyOf(folds.values());
  }

  private static List<Link> links(List<Part> all, Set<Part> drawn) {
    Function<Part, String> idOf = part -> drawn.contains(part) ? part.id : foldId(part);
    Map<List<String>, Link> links = new HashMap<>();
    for (Part part : all) {
      for (Part.Link link : part.out.values()) {
        String from = idOf.apply(part);
        String to = idOf.apply(link.to);
        if (!from.equals(to)) {
          links.merge(List.of(from, to), new Link(from, to, link.use, link.fault), Link::merged);
        }
      }
    }
    return links.values().stream()
        .sorted(Comparator.comparing(Link::from).thenComparing(Link::to))
        .toList();
  }

  private static String foldId(Part part) {
    return "more/" + part.kind.word();
  }
}
