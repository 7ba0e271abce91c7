package dev.afterack.collector.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** Spells the requests. */
final class AdminPaths {
  static final String DUMP = "/config_dump";
  static final String DUMP_WITH_ENDPOINTS = DUMP + "?include_eds";
  static final String IDENTITY =
      DUMP
          + "?mask=last_updated,bootstrap.node.id,bootstrap.node.user_agent_build_version"
          + nameRegex("^$");
  static final String BOOTSTRAP = DUMP + "?mask=bootstrap,last_updated" + nameRegex("^$");
  static final String CLUSTER_TIMES = DUMP + "?resource=dynamic_active_clusters&mask=last_updated";
  static final String WARMING_CLUSTERS = DUMP + "?mask=dynamic_warming_clusters";
  static final String STATS = "/stats";
  static final String VERSIONS = STATS + "?usedonly&type=TextReadouts&filter=version_text%24";
  static final String HOSTS_AS_TEXT = "/clusters";
  static final String HOSTS = HOSTS_AS_TEXT + "?format=json";
  static final String CERTS = "/certs";
  static final String INIT_DUMP = "/init_dump";
  static final String READY = "/ready";
  static final String SERVER_INFO = "/server_info";

  /** What stands in front of Envoy may refuse a longer request that names resources. */
  static final int MAX_LENGTH = 4000;

  /** Envoy refuses a {@code name_regex} of over 100 RE2 instructions, about one for each byte. */
  private static final int MAX_NAME_REGEX_BYTES = 88;

  private static final String SPECIAL = "\\.+*?()|[]{}^$";

  private AdminPaths() {}

  static String page(String path) {
    int query = path.indexOf('?');
    return query < 0 ? path : path.substring(0, query);
  }

  static String section(Part part) {
    return (part == Part.ENDPOINT_SETS ? DUMP_WITH_ENDPOINTS + "&" : DUMP + "?")
        + "mask="
        + part.mask();
  }

  static String entries(Part part, List<String> names) {
    return section(part) + nameRegex(anyOf(names));
  }

  static String stats(String filter) {
    return STATS + "?usedonly&filter=" + encode(filter);
  }

  static String versionsOf(Collection<String> statNames) {
    return STATS
        + "?usedonly&type=TextReadouts&filter="
        + encode("^cluster\\.(" + anyOf(statNames) + ")\\.version_text$");
  }

  /** Groups clusters so that the hosts of each group fit one request, if each name does. */
  static List<List<String>> hostBatches(Collection<String> clusters) {
    int room = MAX_LENGTH - hostsOf(List.of()).length();
    return batches(clusters, room, name -> encode(quote(name) + "|").length());
  }

  static String hostsOf(Collection<String> clusters) {
    return HOSTS + "&filter=" + encode("^(" + anyOf(clusters) + ")$");
  }

  /** Groups names so that each group fits one request. Empty if some name fits none. */
  static List<List<String>> batches(Collection<String> names) {
    return batches(names, MAX_NAME_REGEX_BYTES, name -> name.getBytes(UTF_8).length + 1);
  }

  private static List<List<String>> batches(
      Collection<String> names, int capacity, ToIntFunction<String> sizeOf) {
    List<List<String>> batches = new ArrayList<>();
    int room = 0;
    for (String name : new TreeSet<>(names)) {
      int size = sizeOf.applyAsInt(name);
      if (size > capacity) {
        return List.of();
      }
      if (size > room) {
        batches.add(new ArrayList<>());
        room = capacity;
      }
      batches.get(batches.size() - 1).add(name);
      room -= size;
    }
    return batches;
  }

  /** An RE2 pattern for exactly this text. */
  static String quote(String text) {
    StringBuilder quoted = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      quoted.append(SPECIAL.indexOf(c) < 0 ? "" : "\\").append(c);
    }
    return quoted.toString();
  }

  static String anyOf(Collection<String> names) {
    return names.stream().map(AdminPaths::quote).collect(Collectors.joining("|"));
  }

  private static String nameRegex(String regex) {
    return "&name_regex=" + encode(regex);
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
