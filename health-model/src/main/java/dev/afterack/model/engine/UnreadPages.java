package dev.afterack.model.engine;

import dev.afterack.model.Assessment;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.HeldCertificates;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.content.Content;
import dev.afterack.model.graph.Graph;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The admin pages that a proxy refused, and that could show a fault in what it has in use. */
final class UnreadPages {
  private static final Predicate<Content> HAS_SCOPES = Graph::hasScopes;

  private UnreadPages() {}

  /** Null if there are none. */
  static @Nullable String of(Scene scene) {
    if (!scene.hasAdmin() || scene.isGrpc()) {
      return null;
    }
    List<String> pages = new ArrayList<>();
    sections(scene.graph()).forEach(type -> pages.add("the " + type.noun() + "s in /config_dump"));
    if (scene.admin().stats() == null) {
      pages.add("/stats");
    }
    if (scene.admin().hosts() == null) {
      pages.add("/clusters");
    }
    if (scene.admin().tlsContexts() == null && !HeldCertificates.of(scene).isEmpty()) {
      pages.add("/certs");
    }
    return pages.isEmpty()
        ? null
        : Sentences.capitalized(Sentences.list(pages)) + Assessment.UNREAD_PAGE;
  }

  /** The types that are in use, and whose part of the dump was not read. */
  static Stream<ResourceType> sections(Graph graph) {
    return Stream.of(ResourceType.values())
        .filter(type -> !graph.knows(type) && isUsed(graph, type));
  }

  private static boolean isUsed(Graph graph, ResourceType type) {
    return switch (type) {
      case LISTENER, CLUSTER -> true;
      case SCOPED_ROUTE -> !graph.nodesWhere(ResourceType.LISTENER, HAS_SCOPES).isEmpty();
      case ROUTE, ENDPOINTS, SECRET, EXTENSION ->
          graph.referenced().stream().anyMatch(key -> key.type() == type);
      case VIRTUAL_HOST, RUNTIME, PROXY -> false;
    };
  }
}
