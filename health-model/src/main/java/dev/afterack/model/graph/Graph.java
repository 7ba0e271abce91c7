package dev.afterack.model.graph;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.graph.Reference.Need;
import dev.afterack.model.graph.Reference.Use;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One proxy's resources and the references between their active contents.
 *
 * <p>A resource is <em>in use</em> if it is an active listener or cluster, or one of those or the
 * bootstrap leads to it. It is <em>routed</em> if a listener or the bootstrap does, other than
 * through a weight of zero or a filter that is switched off.
 */
public final class Graph {
  private static final Function<Value, List<Place>> SCOPE_SOURCES =
      tree -> Place.find(tree, place -> place.value().has("scoped_rds"));

  private final Map<ResourceType, List<Dumped>> dumps;
  private final Set<ResourceType> excerpts;
  private final @Nullable Content bootstrap;
  private final Map<ResourceKey, Node> nodes;
  private final Map<ResourceType, List<Node>> nodesByType = new EnumMap<>(ResourceType.class);
  private final Map<ResourceKey, List<Edge>> outgoing;
  private final Map<ResourceKey, List<Edge>> incoming;
  private final Set<ResourceKey> inUse;
  private final List<ResourceKey> sortedInUse;
  private final Set<ResourceKey> routed;
  private final List<ResourceKey> referenced;
  private final Map<ResourceKey, List<ResourceKey>> referrers = new HashMap<>();
  private final Exemptions exemptions = new Exemptions(this);

  public Graph(Map<ResourceType, List<Dumped>> dumps, @Nullable Content bootstrap) {
    this(dumps, bootstrap, Set.of());
  }

  /** Of the types in {@code excerpts}, the dumps hold only some entries. */
  public Graph(
      Map<ResourceType, List<Dumped>> dumps,
      @Nullable Content bootstrap,
      Set<ResourceType> excerpts) {
    this.dumps = dumps;
    this.excerpts = excerpts;
    this.bootstrap = bootstrap;
    int capacity = 2 * dumps.values().stream().mapToInt(List::size).sum();
    nodes = new HashMap<>(capacity);
    outgoing = new HashMap<>(capacity);
    incoming = new HashMap<>(capacity);
    dumps.forEach(this::addNodes);
    if (bootstrap != null) {
      outgoing.put(ResourceKey.PROXY, newEdges(ResourceKey.PROXY, bootstrap));
    }
    for (Node node : nodes.values()) {
      Dumped active = node.active();
      if (active != null) {
        outgoing.put(node.key(), newEdges(node.key(), active.content()));
      }
    }
    List<ResourceKey> entries = new ArrayList<>(List.of(ResourceKey.PROXY));
    entries.addAll(activeKeys(ResourceType.LISTENER));
    List<ResourceKey> roots = new ArrayList<>(entries);
    roots.addAll(activeKeys(ResourceType.CLUSTER));
    inUse = reachableFrom(roots, edge -> true);
    sortedInUse = sorted(inUse);
    for (ResourceKey user : sortedInUse) {
      for (Edge edge : edgesFrom(user)) {
        incoming.computeIfAbsent(edge.to(), key -> new ArrayList<>(1)).add(edge);
      }
    }
    referenced = sortedInUse.stream().filter(incoming::containsKey).toList();
    routed = reachableFrom(entries, edge -> !exemptions.isIdle(edge));
  }

  /** The nodes are in order already, which leaves little to sort. */
  private List<ResourceKey> sorted(Set<ResourceKey> keys) {
    List<ResourceKey> sorted = new ArrayList<>(keys.size());
    nodesByType
        .values()
        .forEach(
            ofType -> ofType.stream().map(Node::key).filter(keys::contains).forEach(sorted::add));
    keys.stream().filter(key -> !nodes.containsKey(key)).forEach(sorted::add);
    Collections.sort(sorted);
    return sorted;
  }

  private void addNodes(ResourceType type, List<Dumped> entries) {
    List<Dumped> byName = new ArrayList<>(entries);
    byName.sort(Comparator.comparing(Dumped::name));
    List<Node> ofType = new ArrayList<>(byName.size());
    for (int start = 0, end; start < byName.size(); start = end) {
      Dumped first = byName.get(start);
      end = start + 1;
      while (end < byName.size() && byName.get(end).name().equals(first.name())) {
        end++;
      }
      ResourceKey key = Outgoing.of(new ResourceKey(type, first.name()), first.content()).from();
      ofType.add(new Node(key, end == start + 1 ? List.of(first) : byName.subList(start, end)));
    }
    ofType.forEach(node -> nodes.put(node.key(), node));
    nodesByType.put(type, Collections.unmodifiableList(ofType));
  }

  private List<ResourceKey> activeKeys(ResourceType type) {
    return nodes(type).stream().filter(node -> node.active() != null).map(Node::key).toList();
  }

  /** The references that some contents would make, such as those of a warming entry. */
  public List<Edge> edges(ResourceKey from, Content content) {
    return content.equals(content(from)) ? edgesFrom(from) : newEdges(from, content);
  }

  /** What those references lead to, each once. */
  public List<ResourceKey> targets(ResourceKey from, Content content) {
    List<Edge> edges = edges(from, content);
    Outgoing named = Outgoing.of(from, content);
    return edges.size() == named.edges().size() ? named.targets() : Outgoing.targetsOf(edges);
  }

  private List<Edge> newEdges(ResourceKey from, Content content) {
    List<Edge> named = Outgoing.of(from, content).edges();
    boolean mayHaveScopes =
        from.type() == ResourceType.LISTENER || from.type() == ResourceType.EXTENSION;
    if (!mayHaveScopes || content.derived(SCOPE_SOURCES).isEmpty()) {
      return named;
    }
    // Scopes are subscribed to as a whole, so the listener names none of them.
    List<Edge> edges = new ArrayList<>(named);
    for (Place source : content.derived(SCOPE_SOURCES)) {
      for (Node scope : nodes(ResourceType.SCOPED_ROUTE)) {
        edges.add(new Edge(from, new Reference(scope.key(), Use.PART, Need.REQUIRED, source)));
      }
    }
    return edges;
  }

  /** Whether this type's dump was read. If not, nothing of that type is known to be absent. */
  public boolean knows(ResourceType type) {
    return dumps.containsKey(type) && !excerpts.contains(type);
  }

  /** Sorted by name. */
  public List<Node> nodes(ResourceType type) {
    return nodesByType.getOrDefault(type, List.of());
  }

  public @Nullable Node node(ResourceKey key) {
    return nodes.get(key);
  }

  public @Nullable Dumped active(ResourceKey key) {
    Node node = nodes.get(key);
    return node == null ? null : node.active();
  }

  public @Nullable Dumped warming(ResourceKey key) {
    Node node = nodes.get(key);
    return node == null ? null : node.warming();
  }

  /** The active contents of a resource, or the bootstrap for the proxy. */
  public @Nullable Content content(ResourceKey key) {
    if (key.type() == ResourceType.PROXY) {
      return bootstrap;
    }
    Dumped active = active(key);
    return active == null ? null : active.content();
  }

  /** Visits the contents of everything in use, the bootstrap too, in a stable order. */
  public void forEachInUse(BiConsumer<ResourceKey, Content> visitor) {
    for (ResourceKey key : sortedInUse) {
      Content content = content(key);
      if (content != null) {
        visitor.accept(key, content);
      }
    }
  }

  public List<Edge> edgesFrom(ResourceKey key) {
    return outgoing.getOrDefault(key, List.of());
  }

  /** The references to a resource from what is in use. */
  public List<Edge> edgesTo(ResourceKey key) {
    return incoming.getOrDefault(key, List.of());
  }

  /** Everything that something in use refers to, present or not, sorted. */
  public List<ResourceKey> referenced() {
    return referenced;
  }

  public boolean isInUse(ResourceKey key) {
    return inUse.contains(key);
  }

  public boolean isRouted(ResourceKey key) {
    return routed.contains(key);
  }

  /** Whether it would harm the referrer if this reference's target were absent. */
  public boolean isNeeded(Edge edge) {
    return !exemptions.isIdle(edge) && !exemptions.isFetchedOnDemand(edge);
  }

  /** The given resources and all that they lead to along the edges that pass a test. */
  public Set<ResourceKey> reachableFrom(Collection<ResourceKey> roots, Predicate<Edge> follow) {
    Set<ResourceKey> seen = new LinkedHashSet<>(roots);
    Deque<ResourceKey> queue = new ArrayDeque<>(seen);
    while (!queue.isEmpty()) {
      for (Edge edge : edgesFrom(queue.remove())) {
        if (follow.test(edge) && seen.add(edge.to())) {
          queue.add(edge.to());
        }
      }
    }
    return seen;
  }

  /** What depends on a resource, directly or not, sorted. */
  public List<ResourceKey> dependents(ResourceKey key) {
    return closure(List.of(key), to -> referrers(to).stream()).stream()
        .filter(other -> !other.equals(key) && other.type() != ResourceType.PROXY)
        .sorted()
        .toList();
  }

  /** Each only once, though a table may name one cluster in thousands of routes. */
  private List<ResourceKey> referrers(ResourceKey key) {
    return referrers.computeIfAbsent(
        key, to -> edgesTo(to).stream().map(Edge::from).distinct().toList());
  }

  /** The roots and everything that repeated steps reach from them. */
  public static Set<ResourceKey> closure(
      Collection<ResourceKey> roots, Function<ResourceKey, Stream<ResourceKey>> step) {
    Set<ResourceKey> seen = new LinkedHashSet<>(roots);
    Deque<ResourceKey> queue = new ArrayDeque<>(seen);
    while (!queue.isEmpty()) {
      step.apply(queue.remove()).filter(seen::add).forEach(queue::add);
    }
    return seen;
  }
}
