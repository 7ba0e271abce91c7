package dev.afterack.model.properties;

import dev.afterack.model.ResourceKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;

/**
 * A generated proxy, and what happens to it.
 *
 * @param lateStart whether polling begins only after the events
 * @param racing whether Envoy changes during the first poll after them
 */
record Plan(
    List<Site> sites,
    Map<Site, Event> events,
    String envoy,
    boolean csds,
    boolean delta,
    boolean lateStart,
    boolean racing) {

  /** The first site gets the given event, and some others get one of another resource type. */
  static Plan random(Event first, Random random) {
    List<Site> sites = new ArrayList<>();
    Map<Site, Event> events = new LinkedHashMap<>();
    for (int id = 0, count = 2 + random.nextInt(2); id < count; id++) {
      Event event = id == 0 ? first : Event.ALL.get(random.nextInt(Event.ALL.size()));
      Site site = Site.random(id, random);
      while (!event.fits(site)) {
        site = Site.random(id, random);
      }
      sites.add(site);
      if (id == 0
          || (random.nextBoolean()
              && events.values().stream().noneMatch(other -> other.type() == event.type()))) {
        events.put(site, event);
      }
    }
    return new Plan(
        sites,
        events,
        random.nextInt(4) > 0 ? "1.40.0" : "1.36.4",
        random.nextInt(3) > 0,
        random.nextBoolean(),
        random.nextInt(3) == 0,
        random.nextInt(3) == 0);
  }

  /** The same proxy, with all its evidence, where nothing else happens. */
  Plan inPlainSight() {
    Site first = sites.get(0);
    return new Plan(sites, Map.of(first, events.get(first)), "1.40.0", true, delta, false, racing);
  }

  Plan without(Predicate<Event> unwanted) {
    Map<Site, Event> rest = new LinkedHashMap<>(events);
    rest.values().removeIf(unwanted);
    return new Plan(sites, rest, envoy, csds, delta, lateStart, racing);
  }

  /** Another proxy of the fleet, on which each of those resources was pushed with success. */
  Plan luckyTwin() {
    Map<Site, Event> pushes = new LinkedHashMap<>(events);
    pushes.entrySet().removeIf(push -> !push.getKey().types().contains(push.getValue().type()));
    pushes.replaceAll((site, event) -> new Event(Event.Kind.PUSHED, event.type()));
    return new Plan(sites, pushes, "1.40.0", true, delta, false, false);
  }

  /** Each way to ask whether the new contents of a site's resource are in effect. */
  List<String> gatesForNewContents(Site site) {
    ResourceKey key = site.key(events.get(site).type());
    String effective = "effective?resource=" + key;
    List<String> gates = new ArrayList<>();
    gates.add(effective + "&contains=" + Site.NEW);
    gates.add(effective + "&absent=" + Site.OLD + "&drained=false");
    gates.add(effective + "&version=" + Simulation.version(site, Site.NEW));
    gates.add(
        "certificate?secret=" + site.name() + "&serial=" + site.certificate(Site.NEW).serial());
    return gates;
  }

  /** Gates of every kind, about every resource. */
  List<String> gates() {
    List<String> gates =
        new ArrayList<>(
            List.of("traffic", "traffic?proxy=edge&baseline=id=twin", "readiness?proxy=edge"));
    for (Site site : sites) {
      gates.add("readiness?proxy=edge&resource=listener/" + site.name());
      gates.add(
          "certificate?secret=" + site.name() + "&serial=" + site.certificate(Site.OLD).serial());
      site.types()
          .forEach(
              type -> {
                gates.add("traffic?resource=" + site.key(type));
                gates.add("effective?resource=" + site.key(type) + "&contains=" + Site.OLD);
              });
    }
    events.forEach(
        (site, event) -> {
          gates.addAll(gatesForNewContents(site));
          gates.add("effective?resource=" + site.key(event.type()) + "&intended=true");
          gates.add(
              "effective?resource="
                  + site.key(event.type())
                  + "&changedSince="
                  + Simulation.EVENTS_AT);
        });
    return gates;
  }
}
