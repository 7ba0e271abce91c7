package dev.afterack.collector.saved;

import static dev.afterack.model.ResourceType.CLUSTER;
import static dev.afterack.model.ResourceType.ENDPOINTS;
import static dev.afterack.model.ResourceType.EXTENSION;
import static dev.afterack.model.ResourceType.LISTENER;
import static dev.afterack.model.ResourceType.ROUTE;
import static dev.afterack.model.ResourceType.SCOPED_ROUTE;
import static dev.afterack.model.ResourceType.SECRET;

import dev.afterack.collector.wire.ConfigDump;
import dev.afterack.collector.wire.DumpTrees;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Dumped.Phase;
import dev.afterack.model.evidence.ListenerError;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Restates the pieces of a saved dump as today's Envoy would send them, and hands them to the
 * parser that reads live ones, so that both give the same contents and digests.
 */
final class DumpPage {
  private static final String BOOTSTRAP = "envoy.config.bootstrap.v3.Bootstrap";
  private static final Pattern SECTION =
      Pattern.compile("envoy\\.admin\\.(v\\w+\\.\\w+ConfigDump)(?:\\.(\\w+))?");
  private static final Map<String, ResourceType> SECTIONS =
      Map.of(
          "ListenersConfigDump", LISTENER,
          "ClustersConfigDump", CLUSTER,
          "RoutesConfigDump", ROUTE,
          "ScopedRoutesConfigDump", SCOPED_ROUTE,
          "SecretsConfigDump", SECRET,
          "EcdsConfigDump", EXTENSION,
          "EndpointsConfigDump", ENDPOINTS);

  private final PageSink sink;
  private final Batches steps = new Batches();
  private @Nullable DumpTrees parser;
  private final Set<ResourceType> whole = EnumSet.noneOf(ResourceType.class);
  private final List<String> sections = new ArrayList<>();
  private final Set<String> unsure = new HashSet<>();
  private final Map<String, Integer> listed = new HashMap<>();
  private final Map<String, ResourceType> types = new HashMap<>();
  private int namelessListeners;

  DumpPage(PageSink sink) {
    this.sink = sink;
  }

  static boolean isList(String field) {
    return DumpLists.typeOf(field) != null;
  }

  /** A whole list begins. Envoy leaves out those of its section that are empty. */
  void open(String list) {
    ResourceType type = Objects.requireNonNull(DumpLists.typeOf(list));
    whole.add(type);
    SECTIONS.forEach(
        (section, its) -> {
          if (its == type) {
            feed(Value.TYPE, new Value.Text(section));
          }
        });
  }

  void add(String list, Value entry) {
    listed.merge(list, 1, Integer::sum);
    ResourceType type =
        types.computeIfAbsent(list, name -> Objects.requireNonNull(DumpLists.typeOf(name)));
    Value restated = restate(type, entry);
    if (list.equals("dynamic_listeners") && !restated.has("name") && !restated.has("error_state")) {
      namelessListeners++;
    }
    feed(list, restated);
  }

  private static Value restate(ResourceType type, Value entry) {
    Map<String, Value> fields = new HashMap<>();
    for (String spelled : entry.fields()) {
      String name = Respelling.snakeCase(spelled);
      Value value = entry.get(spelled);
      if (name.equals(DumpLists.resourceField(type)) || name.equals("failed_configuration")) {
        value = Respelling.of(value, DumpLists.message(type));
      } else if (name.endsWith("_state")) {
        value = restate(type, value);
      }
      if (value.isPresent() && !value.equals(Struct.EMPTY)) {
        fields.put(name, value);
      }
    }
    return Struct.of(fields);
  }

  /** Takes what is left of a section once its lists have been added. */
  boolean takeSection(Value section) {
    Matcher name = SECTION.matcher(section.typeName());
    boolean named = name.matches() && name.group(2) == null;
    if (named) {
      sections.add(name.group(1));
      feed(Value.TYPE, section.get(Value.TYPE));
      String simple = name.group(1).substring(name.group(1).indexOf('.') + 1);
      if (SECTIONS.containsKey(simple)) {
        whole.add(SECTIONS.get(simple));
      }
    }
    Value bootstrap = section.get("bootstrap");
    if (bootstrap instanceof Struct && (named || bootstrap.has("node") || bootstrap.has("admin"))) {
      feed("bootstrap", Respelling.of(bootstrap, BOOTSTRAP));
      feed("last_updated", section.get("last_updated"));
      return true;
    }
    return named;
  }

  /** Takes an entry of a {@code ?resource=} answer, or a bare resource as istioctl lists them. */
  boolean takeItem(Value item, Value asSpelled) {
    String list = DumpLists.listOfEntry(item);
    if (list != null) {
      if (list.equals("dynamic_active_clusters")) {
        unsure.add(item.at("cluster", "name").text());
      }
      add(list, asSpelled);
      return true;
    }
    list = DumpLists.listOfResource(item);
    if (list != null) {
      String field = DumpLists.resourceField(Objects.requireNonNull(DumpLists.typeOf(list)));
      add(list, Struct.of(Map.of(field, asSpelled)));
    }
    return list != null;
  }

  private void feed(String field, Value value) {
    if (parser == null) {
      sink.begun = true;
      parser = sink.parsers.configDumpFromTrees();
    }
    DumpTrees trees = parser;
    steps.add(() -> trees.take(field, value));
  }

  void end(String at) {
    if (parser == null) {
      return;
    }
    steps.finish();
    ConfigDump dump = parser.finish();
    Set<ResourceType> excerpts = new HashSet<>(dump.entries().keySet());
    excerpts.removeAll(whole);
    // A mask leaves entries without their resource, or without its name.
    types.values().stream()
        .filter(type -> type != ROUTE && type != SCOPED_ROUTE && type != LISTENER)
        .filter(type -> dump.of(type).isEmpty())
        .forEach(excerpts::add);
    sink.add(at, "config_dump", counts(dump), new Page.Dump(dump, excerpts, unsure));
  }

  private Map<String, Object> counts(ConfigDump dump) {
    Map<String, Object> counts = new LinkedHashMap<>();
    for (ResourceType type : List.of(LISTENER, CLUSTER, SECRET)) {
      for (Phase phase : Phase.values()) {
        if (phase != Phase.DRAINING || type == LISTENER) {
          counts.put(phase.word() + "_" + type.word() + "s", names(dump, type, phase).size());
        }
      }
    }
    counts.put("dynamic_route_configs", dump.of(ROUTE).size());
    Stream.of("static_route_configs", "dynamic_endpoint_configs", "static_endpoint_configs")
        .forEach(list -> counts.put(list, listed.getOrDefault(list, 0)));
    counts.put("scoped_route_configs", dump.of(SCOPED_ROUTE).size());
    counts.put("ecds_filters", dump.of(EXTENSION).size());
    counts.put("dynamic_listeners_without_outer_name", namelessListeners);
    counts.put("error_state", dump.listenerErrors().stream().map(ListenerError::name).toList());
    counts.put("warming_secret_names", names(dump, SECRET, Phase.WARMING));
    counts.put("sections", List.copyOf(sections));
    return counts;
  }

  private static List<String> names(ConfigDump dump, ResourceType type, Phase phase) {
    return dump.of(type).stream()
        .filter(entry -> entry.phase() == phase)
        .map(Dumped::name)
        .toList();
  }
}
