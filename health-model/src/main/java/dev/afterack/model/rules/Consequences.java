package dev.afterack.model.rules;

import dev.afterack.model.ResourceType;

/** What traffic gets, in the words that several rules share. */
final class Consequences {
  private Consequences() {}

  static String ofAbsent(ResourceType type) {
    return switch (type) {
      case LISTENER -> "connections to it are refused";
      case ROUTE, SCOPED_ROUTE, VIRTUAL_HOST -> "its requests get 404";
      case CLUSTER, ENDPOINTS -> "requests routed to it get 503";
      case SECRET -> "connections that need it fail";
      case EXTENSION -> "traffic through its filter fails unless a default stands in";
      case RUNTIME, PROXY -> "its settings do not apply";
    };
  }
}
