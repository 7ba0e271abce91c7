package dev.afterack.model.properties;

import dev.afterack.model.ResourceType;
import dev.afterack.model.Trees;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.PollFailure;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.evidence.StatsMatcher;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The same polls with less evidence.
 *
 * @param from the first poll that lacks it
 * @param lost pages, sources and stats, by the names that {@link Event} knows
 */
record Loss(String name, Nature nature, int from, List<String> lost, List<Evidence> polls) {
  /** What Istio admits by default. */
  private static final String MESH =
      "inclusion_list: {patterns: [{prefix: cluster_manager}, {prefix: listener_manager}, {prefix: server}, {prefix: wasm}]}";

  enum Nature {
    /** A stats matcher, or no CSDS: how many proxies run, so gates must work with it. */
    BY_DESIGN,
    REFUSED_PAGE,
    OUTAGE
  }

  /** Each kind that bears on the plan's events, and some of the others. */
  static List<Loss> of(Plan plan, List<Evidence> polls, Random random) {
    return all(polls, random).stream()
        .filter(
            loss ->
                random.nextInt(8) == 0
                    || loss.name.equals("csds")
                    || plan.events().values().stream()
                        .anyMatch(event -> event.isHiddenWithout(loss.lost, plan.csds())))
        .toList();
  }

  private static List<Loss> all(List<Evidence> polls, Random random) {
    // By then each event has been read twice, and its grace period may or may not be over.
    int later = polls.size() - Simulation.POLLS + 2 + random.nextInt(4);
    List<Loss> losses = new ArrayList<>();
    List<String> stats = statsOf(polls);
    List<String> pages = new ArrayList<>(List.of("/stats", "/clusters", "/certs", "/config_dump"));
    polls
        .get(0)
        .admin()
        .latest()
        .dumps()
        .keySet()
        .forEach(type -> pages.add("section " + type.word()));
    for (String page : pages) {
      int from = random.nextBoolean() ? 0 : later;
      losses.add(
          new Loss(
              page,
              Nature.REFUSED_PAGE,
              from,
              page.equals("/stats")
                  ? stats
                  : page.equals("/config_dump") ? pages.subList(4, pages.size()) : List.of(page),
              changed(polls, from, read -> without(read, page))));
    }
    losses.add(matcher(polls, "reject_all: true"));
    losses.add(matcher(polls, MESH));
    for (int i = 0; i < 3; i++) {
      String stat = stats.get(random.nextInt(stats.size()));
      String pattern =
          i == 0 ? "suffix: " + stat.substring(stat.lastIndexOf('.')) : "exact: " + stat;
      losses.add(matcher(polls, "exclusion_list: {patterns: [{" + pattern + "}]}"));
    }
    losses.add(outage("the admin API", polls, later, random.nextBoolean()));
    if (polls.get(0).csds().configured()) {
      losses.add(outage("csds", polls, later, random.nextBoolean()));
      losses.add(
          new Loss(
              "csds",
              Nature.BY_DESIGN,
              0,
              List.of("csds"),
              polls.stream().map(poll -> Evidence.live(poll.admin(), Feed.none())).toList()));
      losses.add(
          new Loss(
              "all but csds",
              Nature.OUTAGE,
              0,
              List.of(),
              polls.stream().map(poll -> Evidence.live(Feed.none(), poll.csds())).toList()));
    }
    return losses;
  }

  private static List<String> statsOf(List<Evidence> polls) {
    return polls.get(polls.size() - 1).admin().latest().stats().names("");
  }

  /** A source that fails, or one that just says no more. */
  private static Loss outage(String source, List<Evidence> polls, int from, boolean fails) {
    List<Evidence> rest = new ArrayList<>(polls.subList(0, from));
    Evidence last = polls.get(from - 1);
    for (Evidence poll : polls.subList(from, polls.size())) {
      Instant at = poll.admin().latest().readAt();
      PollFailure failure = new PollFailure(PollFailure.Cause.TIMEOUT, "no answer", at);
      Feed<AdminEvidence> admin = fails ? last.admin().failed(failure) : last.admin();
      Feed<Intent> csds = fails ? last.csds().failed(failure) : last.csds();
      rest.add(
          source.equals("csds")
              ? Evidence.live(poll.admin(), csds)
              : Evidence.live(admin, poll.csds()));
    }
    return new Loss(source, Nature.OUTAGE, from, List.of(), rest);
  }

  private static Loss matcher(List<Evidence> polls, String matcher) {
    EnvoyProcess was = polls.get(0).admin().latest().process();
    Value config = Trees.tree("{stats_matcher: {" + matcher + "}}");
    Content bootstrap =
        Content.of(
            Struct.of(
                Map.of(
                    "dynamic_resources",
                    was.bootstrapTree().get("dynamic_resources"),
                    "stats_config",
                    config)));
    EnvoyProcess process =
        new EnvoyProcess(
            was.nodeId(),
            was.nodeCluster(),
            was.version(),
            was.startedAt(),
            was.concurrency(),
            was.drainTime(),
            was.restartEpoch(),
            bootstrap);
    StatsMatcher admitted = StatsMatcher.of(process);
    UnaryOperator<AdminEvidence> hide =
        read -> {
          Map<String, Long> numbers = new HashMap<>();
          read.stats().names("").stream()
              .filter(admitted::admits)
              .forEach(name -> numbers.put(name, read.stats().value(name)));
          Map<String, String> texts = new HashMap<>(read.stats().texts());
          texts.keySet().removeIf(name -> !admitted.admits(name));
          return copy(read, process, read.dumps(), Stats.of(numbers, texts), "");
        };
    return new Loss(
        matcher,
        Nature.BY_DESIGN,
        0,
        statsOf(polls).stream().filter(name -> !admitted.admits(name)).toList(),
        changed(polls, 0, hide));
  }

  private static List<Evidence> changed(
      List<Evidence> polls, int from, UnaryOperator<AdminEvidence> change) {
    return Stream.concat(
            polls.stream().limit(from),
            polls.stream()
                .skip(from)
                .map(
                    poll ->
                        Evidence.live(Feed.of(change.apply(poll.admin().latest())), poll.csds())))
        .toList();
  }

  private static AdminEvidence without(AdminEvidence read, String page) {
    Map<ResourceType, List<Dumped>> dumps = new HashMap<>(read.dumps());
    dumps
        .keySet()
        .removeIf(type -> page.equals("/config_dump") || page.equals("section " + type.word()));
    return copy(read, read.process(), dumps, page.equals("/stats") ? null : read.stats(), page);
  }

  private static AdminEvidence copy(
      AdminEvidence read,
      EnvoyProcess process,
      Map<ResourceType, List<Dumped>> dumps,
      Stats stats,
      String without) {
    return new AdminEvidence(
        read.readAt(),
        process,
        read.state(),
        dumps,
        dumps.containsKey(ResourceType.LISTENER) ? read.listenerErrors() : List.of(),
        stats,
        without.equals("/clusters") ? null : read.hosts(),
        without.equals("/clusters") ? null : read.hostsReadAt(),
        without.equals("/certs") ? null : read.tlsContexts(),
        read.initTargets(),
        read.unsettled(),
        read.gaps());
  }

  @Override
  public String toString() {
    return "without " + name + " from poll " + from;
  }
}
