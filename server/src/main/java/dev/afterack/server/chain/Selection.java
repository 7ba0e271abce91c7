package dev.afterack.server.chain;

import dev.afterack.model.ResourceState;
import dev.afterack.model.Severity;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the parts to draw. Each kind has its own room, so that thousands of clusters crowd out no
 * listener, and what is sound leaves some of that room to what is not.
 */
final class Selection {
  /** A graph no larger than this is drawn whole. */
  static final int WHOLE = 20;

  /** The most of one kind, beside one last part that a fold would hide for no gain. */
  static final int ROOM = 8;

  private static final int ROOM_FOR_FAULTS = 6;
  private static final int ROOM_NEAR_FOCUS = 5;
  private static final int ROOM_FOR_THE_REST = 3;
  private static final int FAULTS_BESIDE_FOCUS = 3;

  private final Set<Part> chosen = new LinkedHashSet<>();
  private final Map<Kind, Integer> taken = new EnumMap<>(Kind.class);

  private Selection() {}

  static Set<Part> of(List<Part> all, @Nullable Part focus) {
    if (all.size() <= WHOLE) {
      return Set.copyOf(all);
    }
    Selection selection = new Selection();
    List<Part> troubled =
        all.stream()
            .filter(part -> urgency(part) > 0)
            .sorted(Comparator.comparingInt(Selection::urgency).reversed())
            .toList();
    if (focus == null) {
      selection.addTroubled(troubled, ROOM_FOR_FAULTS);
      selection.fill(reach(selection.chosen, Selection::neighbours), ROOM_FOR_THE_REST);
      selection.fill(all, ROOM_FOR_THE_REST);
    } else {
      Set<Part> near = reach(List.of(focus), part -> part.out.keySet().stream());
      near.addAll(reach(List.of(focus), part -> part.in.stream().map(link -> link.from)));
      selection.fill(List.of(focus), ROOM);
      selection.addTroubled(troubled.stream().filter(near::contains).toList(), ROOM_FOR_FAULTS);
      selection.fill(near, ROOM_NEAR_FOCUS);
      selection.addTroubled(
          troubled.stream()
              .filter(part -> !near.contains(part))
              .limit(FAULTS_BESIDE_FOCUS)
              .toList(),
          ROOM);
    }
    selection.addLoneLeftovers(all);
    return selection.chosen;
  }

  private static int urgency(Part part) {
    Severity fault = part.fault();
    if (fault != null) {
      return fault == Severity.ERROR ? 4 : 3;
    }
    if (part.suspect) {
      return 2;
    }
    return part.status != null && part.status.state() == ResourceState.PENDING ? 1 : 0;
  }

  /** All of them come before any of their paths, which could take their room. */
  private void addTroubled(List<Part> troubled, int room) {
    troubled.forEach(part -> add(part, room));
    troubled.stream().filter(chosen::contains).toList().forEach(this::addPath);
  }

  private void fill(Collection<Part> candidates, int room) {
    for (Part part : candidates) {
      if (add(part, room)) {
        addPath(part);
      }
    }
  }

  private void addPath(Part part) {
    extend(part, each -> each.in, link -> link.from);
    extend(part, each -> each.out.values(), link -> link.to);
  }

  /** Takes one link to each kind: a broken one, else one that is drawn anyway, else the first. */
  private void extend(
      Part part, Function<Part, Collection<Part.Link>> links, Function<Part.Link, Part> end) {
    Comparator<Part.Link> bestFirst =
        Comparator.<Part.Link, Boolean>comparing(link -> link.fault == null)
            .thenComparing(link -> !chosen.contains(end.apply(link)))
            .thenComparing(link -> link.use);
    Map<Kind, Part.Link> best = new EnumMap<>(Kind.class);
    for (Part.Link link : links.apply(part)) {
      best.merge(end.apply(link).kind, link, BinaryOperator.minBy(bestFirst));
    }
    for (Part.Link link : best.values()) {
      if (add(end.apply(link), ROOM)) {
        extend(end.apply(link), links, end);
      }
    }
  }

  private void addLoneLeftovers(List<Part> all) {
    all.stream()
        .filter(part -> !chosen.contains(part))
        .collect(Collectors.groupingBy(part -> part.kind))
        .values()
        .stream()
        .filter(rest -> rest.size() == 1)
        .forEach(chosen::addAll);
  }

  private boolean add(Part part, int room) {
    if (taken.getOrDefault(part.kind, 0) >= room || !chosen.add(part)) {
      return false;
    }
    taken.merge(part.kind, 1, Integer::sum);
    return true;
  }

  private static Stream<Part> neighbours(Part part) {
    return Stream.concat(part.in.stream().map(link -> link.from), part.out.keySet().stream());
  }

  /** Nearest first. */
  private static Set<Part> reach(Collection<Part> start, Function<Part, Stream<Part>> step) {
    Set<Part> seen = new LinkedHashSet<>(start);
    Deque<Part> queue = new ArrayDeque<>(seen);
    while (!queue.isEmpty()) {
      step.apply(queue.remove()).filter(seen::add).forEach(queue::add);
    }
    return seen;
  }
}
