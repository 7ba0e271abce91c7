package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Word;
import dev.afterack.server.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;

/** {@code /api/v1/openapi.json}, put together from the YAML files beside this class. */
final class OpenApi {
  private static final List<String> FILES =
      List.of("api", "gates", "schemas", "chain", "inventory", "timeline", "alerts", "session");

  private final String version;
  private @Nullable JsonNode document;

  OpenApi(String version) {
    this.version = version;
  }

  synchronized JsonNode document(Query query) {
    query.allow();
    if (document == null) {
      document = assemble();
    }
    return document;
  }

  private JsonNode assemble() {
    ObjectNode root = Json.object();
    FILES.forEach(file -> merge(read(file), root));
    root.withObject("/info").put("version", version);
    ArrayNode codes = root.withArray("/components/schemas/FindingCode/enum");
    Arrays.stream(FindingCode.values()).map(Word::word).forEach(codes::add);
    root.at("/components/schemas").forEach(OpenApi::requireProperties);
    return root;
  }

  private static JsonNode read(String file) {
    LoaderOptions options = new LoaderOptions();
    options.setAllowDuplicateKeys(false);
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    try (InputStream in = OpenApi.class.getResourceAsStream("openapi/" + file + ".yaml")) {
      return new ObjectMapper().valueToTree(new Yaml(new SafeConstructor(options)).load(in));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void merge(JsonNode from, ObjectNode into) {
    for (Map.Entry<String, JsonNode> field : from.properties()) {
      if (into.get(field.getKey()) instanceof ObjectNode both) {
        merge(field.getValue(), both);
      } else {
        into.set(field.getKey(), field.getValue());
      }
    }
  }

  /** No answer leaves a field out, so the files need not list each one twice. */
  private static void requireProperties(JsonNode schema) {
    if (schema instanceof ObjectNode object) {
      JsonNode properties = object.path("properties");
      if (!properties.isEmpty() && !object.has("required")) {
        properties.fieldNames().forEachRemaining(object.putArray("required")::add);
      }
      properties.forEach(OpenApi::requireProperties);
      requireProperties(object.path("items"));
    }
  }
}
