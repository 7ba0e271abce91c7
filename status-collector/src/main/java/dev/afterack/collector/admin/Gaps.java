package dev.afterack.collector.admin;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.ServerState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Says what a poll could not read, and how to allow it. */
final class Gaps {
  private Gaps() {}

  /** Before 1.25 an Envoy with extension configs dumps none. */
  static boolean dumpsExtensions(EnvoyProcess process) {
    return process.version().isEmpty() || process.isAtLeast(1, 25);
  }

  static List<BlindSpot> of(Mirror mirror, Pages pages) {
    List<BlindSpot> gaps = new ArrayList<>();
    BiConsumer<String, String> lacks =
        (path, effect) -> gaps.add(new BlindSpot(path, effect, howToAllow(pages, path)));
    if (!mirror.hasDump(Part.LISTENERS) || !mirror.hasDump(Part.CLUSTERS)) {
      lacks.accept(AdminPaths.DUMP, "Which resources Envoy holds is unknown.");
    } else {
      if (!mirror.hasDump(Part.ENDPOINT_SETS)) {
        lacks.accept(AdminPaths.DUMP_WITH_ENDPOINTS, "The contents of endpoint sets are unknown.");
      }
      if (!dumpsExtensions(mirror.process)) {
        gaps.add(
            new BlindSpot(
                "extension configs",
                "Which extension configs (ECDS) Envoy holds is unknown.",
                "Upgrade to Envoy 1.25 or later, which dumps them."));
      }
    }
    if (mirror.stats == null) {
      lacks.accept(AdminPaths.STATS, "Rejected updates and failures under traffic go unseen.");
    }
    if (mirror.hosts == null) {
      lacks.accept(AdminPaths.HOSTS_AS_TEXT, "The health of hosts is unknown.");
    }
    if (mirror.tlsContexts == null) {
      lacks.accept(AdminPaths.CERTS, "Which certificates are loaded is unknown.");
    }
    if (mirror.process.concurrency() == 0) {
      lacks.accept(AdminPaths.SERVER_INFO, "The number of workers and the drain time are unknown.");
    }
    if (mirror.state == ServerState.UNKNOWN) {
      lacks.accept(AdminPaths.READY, "Whether Envoy is live or draining is unknown.");
    }
    if (pages.refusal(AdminPaths.INIT_DUMP) != 0) {
      lacks.accept(AdminPaths.INIT_DUMP, "What a warming listener waits for is unknown.");
    }
    slowParts(mirror).ifPresent(gaps::add);
    return List.copyOf(gaps);
  }

  private static Optional<BlindSpot> slowParts(Mirror mirror) {
    String slow =
        mirror.blind.stream()
            .filter(part -> part.isDump() && !Coverage.isSmall(mirror, part))
            .sorted()
            .map(part -> part.type().noun() + "s")
            .collect(Collectors.joining(", "));
    return slow.isEmpty() || mirror.stats == null
        ? Optional.empty()
        : Optional.of(
            new BlindSpot(
                "update counters",
                "A change to " + slow + " can take up to 10 intervals to show.",
                "Remove stats_config.stats_matcher from the bootstrap, or use ADS and admit"
                    + " listener_manager.*, cluster_manager.* and the ADS cluster's stats."));
  }

  private static String howToAllow(Pages pages, String path) {
    String page = AdminPaths.page(path);
    return pages.forbids(path)
        ? "Add {prefix: " + page + "} to admin.allow_paths in the bootstrap."
        : "Use an Envoy that serves " + path + ", and let it through whatever stands in front.";
  }
}
