package dev.afterack.collector.admin;

import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts that some config subscribes to, and those of them that it fetches outside ADS. */
record Subscriptions(Set<Part> all, Set<Part> outsideAds) {
  private static final Function<Value, Subscriptions> IN_CONTENTS = Subscriptions::in;

  static Subscriptions of(Mirror mirror) {
    Subscriptions found = none();
    Stream.concat(
            Stream.ofNullable(mirror.process.bootstrap()),
            mirror.dumps.values().stream().flatMap(List::stream).map(Dumped::content))
        .map(content -> content.derived(IN_CONTENTS))
        .forEach(
            own -> {
              found.all.addAll(own.all);
              found.outsideAds.addAll(own.outsideAds);
            });
    return found;
  }

  private static Subscriptions none() {
    return new Subscriptions(EnumSet.noneOf(Part.class), EnumSet.noneOf(Part.class));
  }

  private static Subscriptions in(Value contents) {
    Subscriptions found = none();
    found.collect("", contents);
    return found;
  }

  private void collect(String parent, Value value) {
    value.items().forEach(item -> collect(parent, item));
    for (String field : value.fields()) {
      Value child = value.get(field);
      Part part = fetchedThrough(parent, field);
      if (part != null) {
        all.add(part);
        if (!child.has("ads")) {
          outsideAds.add(part);
        }
      }
      collect(field, child);
    }
  }

  /** Null unless the field holds a config source. */
  private static @Nullable Part fetchedThrough(String parent, String field) {
    return switch (field) {
      case "config_source" -> parent.equals("config_discovery") ? Part.EXTENSIONS : Part.ROUTES;
      case "rds_config_source" -> Part.ROUTES;
      case "scoped_rds_config_source" -> Part.SCOPES;
      case "eds_config", "leds_config" -> Part.ENDPOINT_SETS;
      case "sds_config" -> Part.SECRETS;
      default -> null;
    };
  }
}
