package dev.afterack.model.graph;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Structs;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.graph.Reference.Need;
import dev.afterack.model.graph.Reference.Use;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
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

  private static final Function<Graph, KeyIndex> REFERENCED =
      graph ->
          KeyIndex.of(
              graph.links.inUse().stream().filter(key -> !graph.edgesTo(key).isEmpty()).toList());
  private static final Function<Graph, KeyIndex> ROUTED =
      graph ->
          KeyIndex.of(
              graph.reachableFrom(
                  graph.roots(ResourceType.LISTENER), edge -> !graph.exemptions.isIdle(edge)));

  private static final Function<Value, String> DIGEST_WITHOUT_NODE =
      bootstrap -> Content.of(Structs.without(bootstrap, "node")).digest();

  private final Map<ResourceType, Section> sections = new EnumMap<>(ResourceType.class);
  private final Set<ResourceType> excerpts;
  private final @Nullable Content bootstrap;
  private final Links links;
  private final Map<ResourceKey, List<ResourceKey>> referrers = new HashMap<>();
  private final Exemptions exemptions = new Exemptions(this);

  public Graph(Map<ResourceType, List<Dumped>> dumps, @Nullable Content bootstrap) {
    this(dumps, bootstrap, Set.of(), null);
  }

  /**
   * @param excerpts the types of which the dumps hold only some entries
   * @param before an earlier graph, whose work is taken over as far as it still holds, as is that
   *     of other proxies; null to work everything out
   */
  public Graph(
      Map<ResourceType, List<Dumped>> dumps,
      @Nullable Content bootstrap,
      Set<ResourceType> excerpts,
      @Nullable Graph before) {
    this.excerpts = excerpts;
    this.bootstrap = bootstrap;
    dumps.forEach(
        (type, entries) ->
            sections.put(
                type,
                Section.of(type, entries, before == null ? Section.EMPTY : before.section(type))));
    if (before == null) {
      links = newLinks("");
    } else if (linksAs(before)) {
      links = before.links;
    } else {
      String fingerprint = fingerprint();
      links = Links.shared(fingerprint, () -> newLinks(fingerprint));
    }
  }

  private Links newLinks(String fingerprint) {
    return new Links(
        fingerprint, roots(ResourceType.LISTENER, ResourceType.CLUSTER), this::newEdges);
  }

  private String fingerprint() {
    StringBuilder text =
        new StringBuilder(bootstrap == null ? "" : bootstrap.derived(DIGEST_WITHOUT_NODE));
    sections.forEach(
        (type, section) ->
            text.append(knows(type) ? '+' : '-').append(type).append(section.fingerprint()));
    return text.toString();
  }

  private boolean linksAs(Graph other) {
    return Objects.equals(bootstrap, other.bootstrap)
        && excerpts.equals(other.excerpts)
        && sections.keySet().equals(other.sections.keySet())
        && sections.keySet().stream().allMatch(type -> section(type).linksAs(other.section(type)));
  }

  /** Tells each resource of a type whose entries differ in another graph. */
  public void forEachDifference(ResourceType type, Graph other, Consumer<ResourceKey> action) {
    section(type).forEachDifference(other.section(type), action);
  }

  /** If so, the two differ at most in their node, versions, times and hosts of endpoint sets. */
  boolean sharesLinksWith(Graph other) {
    return links == other.links;
  }

  /**
   * Memoises an analysis for later polls and other proxies, so it must read no version, no time, no
   * endpoint set's contents and no node. The function is the key, so keep it in a constant.
   */
  public <T> T derived(Function<Graph, T> analysis) {
    return memoised(analysis, analysis);
  }

  @SuppressWarnings("unchecked") // Each name belongs to one analysis.
  private <T> T memoised(Object name, Function<Graph, T> analysis) {
    Object known = links.derived().get(name);
    if (known == null) {
      known = analysis.apply(this);
      links.derived().put(name, known);
    }
    return (T) known;
  }

  private Section section(ResourceType type) {
    Section section = sections.get(type);
    return section == null ? Section.EMPTY : section;
  }

  /** The proxy, and the active resources of some types. */
  private List<ResourceKey> roots(ResourceType... types) {
    List<ResourceKey> roots = new ArrayList<>(List.of(ResourceKey.PROXY));
    for (ResourceType type : types) {
      nodes(type).stream().filter(node -> node.active() != null).map(Node::key).forEach(roots::add);
    }
    return roots;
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

  /** Whether these contents subscribe to route scopes. */
  public static boolean hasScopes(Content content) {
    return !content.derived(SCOPE_SOURCES).isEmpty();
  }

  private List<Edge> newEdges(ResourceKey from) {
    Content content = content(from);
    return content == null ? List.of() : newEdges(from, content);
  }

  private List<Edge> newEdges(ResourceKey from, Content content) {
    List<Edge> named = Outgoing.of(from, content).edges();
    boolean mayHaveScopes =
        from.type() == ResourceType.LISTENER || from.type() == ResourceType.EXTENSION;
    if (!mayHaveScopes || !hasScopes(content)) {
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
    return sections.containsKey(type) && !excerpts.contains(type);
  }

  /** Sorted by name. */
  public List<Node> nodes(ResourceType type) {
    return section(type);
  }

  /** The keys of those nodes. */
  public KeyIndex keys(ResourceType type) {
    return section(type).keys();
  }

  /** The nodes of a type that have an entry whose contents pass a test, kept in a constant. */
  public List<Node> nodesWhere(ResourceType type, Predicate<Content> test) {
    KeyIndex passing =
        memoised(
            List.of(type, test),
            graph ->
                KeyIndex.of(
                    nodes(type).stream()
                        .filter(node -> node.entries().stream().map(Dumped::content).anyMatch(test))
                        .map(Node::key)
                        .toList()));
    List<Node> found = new ArrayList<>(passing.size());
    passing.forEach(key -> found.add(Objects.requireNonNull(node(key))));
    return found;
  }

  public @Nullable Node node(ResourceKey key) {
    return section(key.type()).node(key);
  }

  public @Nullable Dumped active(ResourceKey key) {
    Node node = node(key);
    return node == null ? null : node.active();
  }

  public @Nullable Dumped warming(ResourceKey key) {
    Node node = node(key);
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

  /** Visits the bootstrap and all else that is in use, other than endpoint sets, in order. */
  public void forEachInUse(BiConsumer<ResourceKey, Content> visitor) {
    for (ResourceKey key : links.inUse()) {
      Content content = key.type() == ResourceType.ENDPOINTS ? null : content(key);
      if (content != null) {
        visitor.accept(key, content);
      }
    }
  }

  /** The same, for the contents that pass a test, kept in a constant. */
  public void forEachInUse(Predicate<Content> test, BiConsumer<ResourceKey, Content> visitor) {
    memoised(test, graph -> inUseWhere(test))
        .forEach(key -> visitor.accept(key, Objects.requireNonNull(content(key))));
  }

  private KeyIndex inUseWhere(Predicate<Content> test) {
    List<ResourceKey> keys = new ArrayList<>();
    forEachInUse(
        (key, content) -> {
          if (test.test(content)) {
            keys.add(key);
          }
        });
    return KeyIndex.of(keys);
  }

  public List<Edge> edgesFrom(ResourceKey key) {
    List<Edge> edges = links.edgesFrom(key);
    return edges != null ? edges : newEdges(key);
  }

  /** The references to a resource from what is in use. */
  public List<Edge> edgesTo(ResourceKey key) {
    return links.edgesTo(key);
  }

  /** Everything that something in use refers to, present or not, sorted. */
  public List<ResourceKey> referenced() {
    return derived(REFERENCED);
  }

  public boolean isInUse(ResourceKey key) {
    return links.inUse().contains(key);
  }

  public boolean isRouted(ResourceKey key) {
    return derived(ROUTED).contains(key);
  }

  /** Whether it would harm the referrer if this reference's target were absent. */
  public boolean isNeeded(Edge edge) {
    return !exemptions.isIdle(edge) && !exemptions.isFetchedOnDemand(edge);
  }

  /** The given resources and all that they lead to along the edges that pass a test. */
  public Set<ResourceKey> reachableFrom(Collection<ResourceKey> roots, Predicate<Edge> follow) {
    return closure(roots, key -> edgesFrom(key).stream().filter(follow).map(Edge::to));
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
