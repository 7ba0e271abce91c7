package dev.afterack.server.http;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.fleet.Watched;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One resource on one proxy. */
record Holding(Watched holder, ResourceStatus status) {
  /** On every proxy that has it or refers to it, by id. It is a 404 if none does. */
  static List<Holding> all(FleetView view, ResourceKey key) {
    List<Holding> holdings = new ArrayList<>();
    for (Watched watched : view.all()) {
      ResourceStatus status = watched.assessment().resources().get(key);
      if (status != null) {
        holdings.add(new Holding(watched, status));
      }
    }
    if (holdings.isEmpty()) {
      throw HttpProblem.notFound("No proxy has, or refers to, " + key.described() + ".");
    }
    return holdings;
  }

  /** By the value that they have, commonest first. Those without one are left out. */
  static List<List<Holding>> grouped(
      List<Holding> holdings, Function<ResourceStatus, @Nullable String> valueOf) {
    Map<String, List<Holding>> groups = new TreeMap<>();
    for (Holding holding : holdings) {
      String value = valueOf.apply(holding.status());
      if (value != null) {
        groups.computeIfAbsent(value, unused -> new ArrayList<>()).add(holding);
      }
    }
    return groups.values().stream()
        .sorted(Comparator.comparingInt(group -> -group.size()))
        .toList();
  }

  /** Worst state first. */
  String sortKey() {
    return Pages.rank(status.state()) + holder.id();
  }
}
