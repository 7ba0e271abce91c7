package dev.afterack.collector.saved;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.afterack.collector.content.JsonTrees;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pages in one JSON or YAML value, also where a tool has wrapped them. It holds one entry
 * of a long list at a time.
 */
final class DocumentWalk {
  private static final int MAX_WRAPPERS = 4;

  /** The fields that are read whole wherever they are met. */
  private static final Set<String> KEPT =
      Set.of(
          Value.TYPE,
          "bootstrap",
          "last_updated",
          "node",
          "command_line_options",
          "xds_config",
          "generic_xds_configs",
          "unready_targets_dumps");

  private final JsonParser parser;
  private final PageSink sink;
  private final String at;
  private final int depth;
  private final DumpPage dump;
  private final CsdsPage csds = new CsdsPage();
  private final SmallPages small;

  /** How many entries each field that means nothing to us has. */
  private final Map<String, Integer> others = new HashMap<>();

  private int strangeItems;

  private DocumentWalk(JsonParser parser, PageSink sink, String at, int depth) {
    this.parser = parser;
    this.sink = sink;
    this.at = at;
    this.depth = depth;
    this.dump = new DumpPage(sink);
    this.small = new SmallPages(sink);
  }

  /** Reads the value that the parser is at. If that gives no page, returns what it is. */
  static @Nullable UnusableFileException of(JsonParser parser, PageSink sink) throws IOException {
    int before = sink.pages().size();
    DocumentWalk walk = new DocumentWalk(parser, sink, "", 0);
    walk.value();
    return sink.pages().size() > before ? null : Strangers.ofFields(walk.others, walk.strangeItems);
  }

  /** Returns how many entries the value has. */
  private int value() throws IOException {
    int size = 0;
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      size = object(false);
    } else if (parser.currentToken() == JsonToken.START_ARRAY) {
      size = items();
    }
    if (depth == 0 && size == 1 && others.equals(Map.of("certificates", 0))) {
      small.addNoCertificates();
    }
    dump.end(at);
    csds.end(sink, at);
    small.end(at);
    return size;
  }

  /** The sections of a dump, the entries of a {@code ?resource=} answer, or istioctl's lists. */
  private int items() throws IOException {
    int size = 0;
    for (; parser.nextToken() != JsonToken.END_ARRAY; size++) {
      if (parser.currentToken() == JsonToken.START_OBJECT) {
        object(true);
      } else {
        parser.skipChildren();
      }
    }
    return size;
  }

  private int object(boolean isItem) throws IOException {
    Map<String, Value> fields = new HashMap<>();
    Map<String, Value> asSpelled = new HashMap<>();
    int size = 0;
    boolean streamed = false;
    for (; parser.nextToken() == JsonToken.FIELD_NAME; size++) {
      String spelled = parser.currentName();
      String name = Respelling.snakeCase(spelled);
      JsonToken token = parser.nextToken();
      if (name.equals(SnapshotFormat.MARK) && size == 0) {
        sink.begun = true;
        Snapshot snapshot = SnapshotReader.read(parser);
        sink.add(
            at,
            "snapshot",
            Map.of("proxies", snapshot.proxies().size()),
            new Page.Bundle(snapshot));
        return size;
      } else if (token == JsonToken.START_ARRAY && list(name, isItem)) {
        streamed = true;
      } else if (isItem || KEPT.contains(name) || !token.isStructStart()) {
        Value value = JsonTrees.read(parser);
        fields.put(name, value);
        asSpelled.put(spelled, value);
      } else {
        others.put(name, wrapped(spelled));
      }
    }
    if (!take(fields, Struct.of(asSpelled), isItem) && !streamed && size > 0) {
      fields.keySet().forEach(name -> others.putIfAbsent(name, 1));
      strangeItems += isItem ? 1 : 0;
    }
    return size;
  }

  private int wrapped(String key) throws IOException {
    if (depth < MAX_WRAPPERS && parser.currentToken() == JsonToken.START_OBJECT) {
      return new DocumentWalk(parser, sink, at.isEmpty() ? key : at + "." + key, depth + 1).value();
    }
    return parser.currentToken() == JsonToken.START_ARRAY ? each(item -> {}) : skip();
  }

  private int skip() throws IOException {
    parser.skipChildren();
    return 1;
  }

  /** Returns false, having consumed nothing, for a list that is not one of the long ones. */
  private boolean list(String name, boolean inItem) throws IOException {
    if (DumpPage.isList(name)) {
      dump.open(name);
      each(entry -> dump.add(name, entry));
      return true;
    }
    if (name.equals("configs")) {
      if (inItem) {
        DocumentWalk own = new DocumentWalk(parser, sink, at, depth + 1);
        if (depth < MAX_WRAPPERS) {
          own.value();
        } else {
          skip();
        }
      } else {
        others.put(name, items());
      }
      return true;
    }
    Consumer<Value> taker =
        switch (inItem ? "" : name) {
          case "cluster_statuses" -> small::addCluster;
          case "certificates" -> small::addCertificates;
          case "stats" -> small::addStat;
          case "config", "resources" -> csds::add;
          default -> null;
        };
    if (taker != null) {
      others.put(name, each(taker));
    }
    return taker != null;
  }

  private int each(Consumer<Value> taker) throws IOException {
    int size = 0;
    for (; parser.nextToken() != JsonToken.END_ARRAY; size++) {
      taker.accept(JsonTrees.read(parser, sink.repeats));
    }
    return size;
  }

  private boolean take(Map<String, Value> fields, Value asSpelled, boolean isItem) {
    Value object = Struct.of(fields);
    if (dump.takeSection(object)) {
      return true;
    }
    if (CsdsPage.isEntry(object)) {
      csds.add(asSpelled);
      return true;
    }
    if (object.has("unready_targets_dumps")) {
      SmallPages.initDump(sink, at, object);
      return true;
    }
    if (SmallPages.isServerInfo(object)) {
      SmallPages.serverInfo(sink, at, fields);
      return true;
    }
    if (isItem && SmallPages.isClusterStatus(object)) {
      small.addCluster(object);
      return true;
    }
    return isItem && dump.takeItem(object, asSpelled);
  }
}
