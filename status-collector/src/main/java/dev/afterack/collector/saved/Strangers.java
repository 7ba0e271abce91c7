package dev.afterack.collector.saved;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what a file is that gave no page. */
final class Strangers {
  private static final Map<String, String> OTHER_ADMIN_PAGES =
      Map.of(
          "listener_statuses", "/listeners",
          "entries", "/runtime",
          "pageheap_free", "/memory",
          "heap_size", "/memory");

  private Strangers() {}

  /**
   * For a JSON or YAML document.
   *
   * @param sizes how many entries each of its fields has; for a list, the fields of its items
   */
  static UnusableFileException ofFields(Map<String, Integer> sizes, int items) {
    Set<String> fields = sizes.keySet();
    if (fields.isEmpty() || (fields.size() == 1 && sizes.containsValue(0))) {
      return needless("it is an answer with nothing in it");
    }
    for (Map.Entry<String, String> page : OTHER_ADMIN_PAGES.entrySet()) {
      if (fields.contains(page.getKey())
          && (!fields.contains("entries") || fields.contains("layers"))) {
        return needless("it is Envoy's " + page.getValue() + " page, which no rule reads");
      }
    }
    return UnusableFileException.foreign(described(sizes, items));
  }

  private static String described(Map<String, Integer> sizes, int items) {
    Set<String> fields = sizes.keySet();
    if (fields.contains("workloads")
        && (fields.contains("services") || fields.contains("policies"))) {
      return "a config dump of Istio's ztunnel, which is not Envoy, with "
          + Stream.of("workloads", "services", "certificates", "policies", "workload_state")
              .filter(fields::contains)
              .map(field -> sizes.get(field) + " " + field.replace("_state", " states"))
              .collect(Collectors.joining(", "));
    }
    if (fields.contains("proxy")
        && (fields.contains("istio_version") || fields.contains("cluster_sent"))) {
      return "istiod's /debug/syncz for "
          + items
          + " proxies, which comes from the control plane and not from Envoy";
    }
    if (fields.contains("api_version") && fields.contains("kind")) {
      return "a Kubernetes object";
    }
    if (fields.contains("static_resources") || fields.contains("dynamic_resources")) {
      return "an Envoy bootstrap file, which says what Envoy is given and not what it holds";
    }
    if (fields.contains("resources")) {
      return "an xDS response or resource file, which says what is sent and not what Envoy holds";
    }
    if (fields.contains(SnapshotFormat.MARK)) {
      return "a snapshot that was rearranged: \"afterackSnapshot\" must be its first field";
    }
    if (fields.contains("proxies")) {
      return "a report on proxies, such as `afterack check` prints";
    }
    return fields.contains("configs")
        ? "a config dump with no section that says what it is, as a mask can leave it"
        : "JSON or YAML of another kind";
  }

  static UnusableFileException ofText(String firstLine) {
    String what;
    if (firstLine.isEmpty()) {
      what = "empty";
    } else if (firstLine.startsWith("<")) {
      what = "an HTML or XML page";
    } else if (firstLine.startsWith("# TYPE")) {
      what = "Prometheus metrics, none of them Envoy's";
    } else if (firstLine.matches("(\\[\\d{4}-|\\d{4}-\\d\\d-\\d\\dT|[IWE]\\d{4} ).*")) {
      what = "a log";
    } else if (firstLine.matches("(?i)(error|curl:|invalid path|unable to|command terminated).*")) {
      what = "the error message of the command that should have saved it";
    } else if (firstLine.matches("(?=.{0,2000}$)\\S+::(\\S+:\\d+|[/@]\\S+|envoy://\\S+)")) {
      return needless("it is Envoy's /listeners page, which no rule reads");
    } else {
      what = "text of another kind";
    }
    return UnusableFileException.foreign(what);
  }

  private static UnusableFileException needless(String message) {
    return new UnusableFileException(UnusableFileException.Why.NEEDLESS, message);
  }
}
