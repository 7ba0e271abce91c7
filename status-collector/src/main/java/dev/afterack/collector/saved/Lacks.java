package dev.afterack.collector.saved;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.Stats;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lists what a proxy's files lack, and how to save it. */
final class Lacks {
  private static final String SAVE_DUMP = "Save the whole of /config_dump?include_eds.";
  private static final List<ResourceType> SECTIONS =
      List.of(
          ResourceType.LISTENER,
          ResourceType.ROUTE,
          ResourceType.CLUSTER,
          ResourceType.ENDPOINTS,
          ResourceType.SECRET,
          ResourceType.EXTENSION,
          ResourceType.SCOPED_ROUTE);

  private final List<String> skipped = new ArrayList<>();
  private final List<BlindSpot> spots = new ArrayList<>();

  void ofDumps(JoinedDumps dumps, boolean hasBootstrap) {
    if (dumps.entries().isEmpty() && !hasBootstrap) {
      page("/config_dump", "Which resources Envoy holds is unknown.", SAVE_DUMP);
      return;
    }
    if (!hasBootstrap) {
      skipped.add("bootstrap");
    }
    SECTIONS.stream()
        .filter(type -> !dumps.entries().containsKey(type))
        .forEach(type -> skipped.add(type.noun() + "s"));
    if (!skipped.isEmpty()) {
      spots.add(
          new BlindSpot(
              "/config_dump sections",
              "Skipped, since no file has them: "
                  + String.join(", ", skipped)
                  + ". What refers to one is not checked.",
              SAVE_DUMP + " Envoy still leaves out a section that it has nothing for."));
    }
    String excerpts =
        SECTIONS.stream()
            .filter(dumps.excerpts()::contains)
            .map(type -> type.noun() + "s")
            .collect(Collectors.joining(", "));
    if (!excerpts.isEmpty()) {
      spots.add(
          new BlindSpot(
              "whole sections",
              "The files may hold only some of the " + excerpts + ", so none is taken for missing.",
              SAVE_DUMP));
    }
  }

  void ofPages(@Nullable Stats stats, boolean hasHosts, boolean hasCerts, boolean hasInfo) {
    if (stats == null) {
      page(
          "/stats",
          "Rejected updates and Wasm failures go unseen.",
          "Save /stats beside the dump.");
    } else if (stats.isExcerpt()) {
      spots.add(
          new BlindSpot(
              "all of /stats",
              "The stats are filtered or in Prometheus's form, so an absent one is not taken for zero.",
              "Save plain /stats."));
    }
    if (!hasHosts) {
      page(
          "/clusters",
          "The health of hosts is unknown.",
          "Save /clusters?format=json beside the dump.");
    }
    if (!hasCerts) {
      page("/certs", "Which certificates are loaded is unknown.", "Save /certs beside the dump.");
    }
    if (!hasInfo) {
      page(
          "/server_info",
          "The drain time is unknown, and without stats whether Envoy is live.",
          "Save /server_info beside the dump.");
    }
  }

  private void page(String path, String effect, String fix) {
    skipped.add(path);
    spots.add(new BlindSpot(path, effect, fix));
  }

  List<String> skipped() {
    return List.copyOf(skipped);
  }

  List<BlindSpot> blindSpots() {
    return List.copyOf(spots);
  }
}
