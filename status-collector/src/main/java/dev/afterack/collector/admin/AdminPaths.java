package dev.afterack.collector.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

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

  /** Bounds the search for the longest batch that fits. */
  private static final int MAX_BATCH_STEP = 64;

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
        + encode("^cluster\\." + anyOf(statNames) + "\\.version_text$");
  }

  /** Groups clusters so that the hosts of each group fit one request, if each name does. */
  static List<List<String>> hostBatches(Collection<String> clusters) {
    return batches(clusters, batch -> hostsOf(batch).length() <= MAX_LENGTH);
  }

  static String hostsOf(Collection<String> clusters) {
    return HOSTS + "&filter=" + encode("^" + anyOf(clusters) + "$");
  }

  /** Groups names so that each group fits one request. Empty if some name fits none. */
  static List<List<String>> batches(Collection<String> names) {
    return batches(names, batch -> AnyOf.names(batch).instructions() <= MAX_NAME_REGEX_BYTES);
  }

  private static List<List<String>> batches(
      Collection<String> names, Predicate<List<String>> fits) {
    List<List<String>> batches = new ArrayList<>();
    List<String> left = names.stream().sorted().toList();
    while (!left.isEmpty()) {
      int count = 0;
      for (int step = Integer.highestOneBit(Math.min(left.size(), MAX_BATCH_STEP));
          step > 0;
          step /= 2) {
        if (count + step <= left.size() && fits.test(left.subList(0, count + step))) {
          count += step;
        }
      }
      if (count == 0) {
        return List.of();
      }
      batches.add(left.subList(0, count));
      left = left.subList(count, left.size());
    }
    return batches;
  }

  private static String anyOf(Collection<String> names) {
    return AnyOf.names(names).pattern();
  }

  private static String nameRegex(String regex) {
    return "&name_regex=" + encode(regex);
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
