package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Structs;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Node;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds who lacks a route table that is dumped. Envoy subscribes once for each spelling of the
 * config source, and dumps the table once for each subscription that got it, without saying which.
 */
public final class RouteSources {
  private static final String NOTE = "route-sources/";
  private static final Function<Scene, Map<ResourceKey, Shortfall>> ALL = RouteSources::findAll;
  private static final Function<Value, Map<Value, String>> SPELLINGS = RouteSources::spellings;

  /**
   * Who goes without one table.
   *
   * @param lacking the references that surely go without the table
   * @param total whether those are all of them
   * @param suspects references that may go without it
   * @param certain whether at least one of the suspects does
   */
  public record Shortfall(List<Edge> lacking, boolean total, List<Edge> suspects, boolean certain) {
    private static final Shortfall NONE = new Shortfall(List.of(), false, List.of(), false);
  }

  private final Scene scene;
  private final ResourceKey table;
  private final List<Dumped> copies;
  private final @Nullable Instant deliveredAt;
  private final Map<String, List<Edge>> users = new TreeMap<>();
  private boolean hasScopedUsers;

  private RouteSources(Scene scene, Node node) {
    this.scene = scene;
    this.table = node.key();
    this.copies = node.entries();
    this.deliveredAt =
        copies.stream()
            .flatMap(copy -> Stream.ofNullable(copy.updatedAt()))
            .max(Comparator.naturalOrder())
            .orElse(null);
    for (Edge edge : scene.graph().edgesTo(table)) {
      Content content = scene.graph().content(edge.from());
      Value source = edge.reference().place().value().get("config_source");
      String spelling = content == null ? null : content.derived(SPELLINGS).get(source);
      if (spelling == null) {
        hasScopedUsers = true;
      } else {
        users.computeIfAbsent(spelling, any -> new ArrayList<>()).add(edge);
      }
    }
  }

  public static Shortfall shortfall(Scene scene, ResourceKey table) {
    return scene.shared(ALL).getOrDefault(table, Shortfall.NONE);
  }

  private static Map<ResourceKey, Shortfall> findAll(Scene scene) {
    if (!scene.graph().knows(ResourceType.ROUTE)) {
      return Map.of(); // An excerpt of a dump may lack a copy.
    }
    boolean draining = Deliveries.mayBeDraining(scene);
    Map<ResourceKey, Shortfall> found = new HashMap<>();
    for (Node node : scene.graph().nodes(ResourceType.ROUTE)) {
      found.put(node.key(), new RouteSources(scene, node).judge(draining));
    }
    return found;
  }

  /** A digest for each RDS config source. A different timeout alone makes no new subscription. */
  private static Map<Value, String> spellings(Value resource) {
    Map<Value, String> spellings = new HashMap<>();
    for (Place rds : Place.find(resource, place -> place.value().has("route_config_name"))) {
      if (rds.value().get("config_source") instanceof Struct source) {
        spellings.put(
            source, Content.of(Structs.without(source, "initial_fetch_timeout")).digest());
      }
    }
    return spellings;
  }

  private Shortfall judge(boolean draining) {
    int unserved = users.size() - copies.size();
    if (unserved <= 0 && !draining && !hasScopedUsers) {
      remember(users.keySet(), false);
      return Shortfall.NONE;
    }
    // From here on a copy may belong to a chain that drains, which no dump need show.
    Set<String> holders = rememberedHolders();
    List<String> open = new ArrayList<>();
    for (String source : users.keySet()) {
      if (wasListening(source)) {
        holders.add(source);
      } else if (!holders.contains(source)) {
        open.add(source);
      }
    }
    List<String> lacking =
        holders.size() == copies.size() || open.size() == unserved
            ? open
            : open.stream()
                .filter(source -> timedOutEmpty(source) || timedOutAnew(source))
                .toList();
    List<String> suspects = open.stream().filter(source -> !lacking.contains(source)).toList();
    boolean certain = lacking.size() < unserved;
    if (certain && suspects.isEmpty()) {
      // The times misled, but the count cannot.
      suspects = users.keySet().stream().filter(source -> !lacking.contains(source)).toList();
    } else if (!certain) {
      suspects = suspects.stream().filter(this::mayHaveTimedOutAnew).toList();
    }
    remember(holders, !lacking.isEmpty());
    boolean total = !lacking.isEmpty() && lacking.size() == users.size() && !hasScopedUsers;
    return new Shortfall(edgesOf(lacking), total, edgesOf(suspects), certain);
  }

  /** What comes over ADS reaches every subscription of that name that exists by then. */
  private boolean wasListening(String source) {
    boolean oneStream =
        users.values().stream()
            .allMatch(
                edges -> edges.get(0).reference().place().value().get("config_source").has("ads"));
    Instant delivered = deliveredAt;
    return delivered != null
        && (oneStream || users.size() == 1)
        && usersOf(source).stream()
            .flatMap(edge -> Stream.ofNullable(scene.graph().active(edge.from())))
            .flatMap(user -> Stream.ofNullable(user.updatedAt()))
            .anyMatch(madeAt -> !madeAt.isAfter(delivered));
  }

  private boolean timedOutEmpty(String source) {
    return sum(source, "init_fetch_timeout") > 0
        && prefixes(source)
            .allMatch(prefix -> scene.counters().isKnownZero(prefix + "update_success"));
  }

  /** The counters look the same once a source is spelled back, but that takes a second update. */
  private boolean timedOutAnew(String source) {
    return users.size() == 1
        && deliveredAt != null
        && mayHaveTimedOutAnew(source)
        && scene.counters().value("listener_manager.listener_modified") == 1
        && scene.counters().isKnownZero(Drops.REMOVALS)
        && Deliveries.warmingUsers(scene.graph(), table).isEmpty()
        && usersOf(source).stream().allMatch(edge -> edge.from().type() == ResourceType.LISTENER);
  }

  /** Two subscriptions under one stat prefix add up, so all that shows is one start too many. */
  private boolean mayHaveTimedOutAnew(String source) {
    long timeouts = sum(source, "init_fetch_timeout");
    long starts =
        sum(source, "update_attempt")
            - sum(source, "update_success")
            - sum(source, "update_rejected")
            - sum(source, "update_failure")
            - timeouts;
    return timeouts > 0 && starts > sum(source, "config_reload");
  }

  private long sum(String source, String stat) {
    return prefixes(source).mapToLong(prefix -> scene.counters().value(prefix + stat)).sum();
  }

  private Stream<String> prefixes(String source) {
    return usersOf(source).stream()
        .flatMap(edge -> Stream.ofNullable(edge.reference().place().parent()))
        .map(manager -> Stats.sanitize(manager.value().get("stat_prefix").text()))
        .distinct()
        .map(prefix -> "http." + prefix + ".rds." + Stats.sanitize(table.name()) + ".");
  }

  private List<Edge> usersOf(String source) {
    return users.getOrDefault(source, List.of());
  }

  private List<Edge> edgesOf(List<String> sources) {
    return sources.stream().flatMap(source -> usersOf(source).stream()).toList();
  }

  /** The sources that had the table at the poll before, unless it has been delivered since. */
  private Set<String> rememberedHolders() {
    String note = scene.notes().get(NOTE + table.name());
    Set<String> holders = new TreeSet<>();
    if (note != null && note.startsWith(delivery())) {
      holders.addAll(List.of(note.substring(delivery().length()).split(",", -1)));
    }
    return holders;
  }

  private void remember(Set<String> holders, boolean acrossRestarts) {
    if (holders.isEmpty()) {
      return;
    }
    String note = delivery() + String.join(",", holders);
    if (acrossRestarts) {
      scene.notes().keep(NOTE + table.name(), note);
    } else {
      scene.notes().pass(NOTE + table.name(), note);
    }
  }

  private String delivery() {
    return copies.size() + " " + (deliveredAt == null ? 0 : deliveredAt.toEpochMilli()) + " ";
  }
}
