package dev.afterack.collector.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.afterack.collector.wire.AnswerParser;
import dev.afterack.collector.wire.StatValues;
import dev.afterack.model.evidence.Stats;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads {@code /stats} by the cheapest requests that this Envoy allows. It changes no mirror. */
final class StatsReader {
  private static final String VERSION = ".version_text";

  /** From this many stats on, two requests cost Envoy less than its walk for the other types. */
  private static final int MANY_STATS = 1_000;

  private final Pages pages;
  private final Mirror mirror;

  StatsReader(Pages pages, Mirror mirror) {
    this.pages = pages;
    this.mirror = mirror;
  }

  /** In one request, during which Envoy applies no update. */
  CompletableFuture<Optional<Stats>> atOnce() {
    return Pages.either(
        pages.get(mirror.statsQuery.whole(), WholeLines.of(numbers())), this::unfiltered);
  }

  private CompletableFuture<Optional<Stats>> unfiltered() {
    Predicate<String> wanted = Pattern.compile(mirror.statsQuery.filter()).asPredicate();
    return pages
        .get(AdminPaths.STATS, WholeLines.of(pages.parsers().stats(wanted, known().names(""))))
        .thenApply(
            answer ->
                answer.map(read -> Stats.of(read.numbers(), Map.of()).withTexts(mirror.versions)));
  }

  /** Older Envoys ignore {@code type}, and would send everything twice. */
  boolean paysToReadByType() {
    return known().names().size() >= MANY_STATS && mirror.process.isAtLeast(1, 24);
  }

  /** The counters come last, so that they tell of an update that the gauges may have missed. */
  CompletableFuture<Optional<Stats>> byType() {
    AnswerParser<Stats> parser = numbers();
    return Pages.either(
        pages
            .get(mirror.statsQuery.gauges(), WholeLines.firstHalfOf(parser))
            .thenCompose(
                gauges ->
                    gauges.isEmpty()
                        ? completedFuture(Optional.empty())
                        : pages.get(mirror.statsQuery.counters(), WholeLines.of(parser))),
        this::atOnce);
  }

  /** Whether Envoy shows that nothing has happened to these clusters since the mirror's stats. */
  CompletableFuture<Boolean> haveRested(Set<String> statNames) {
    String path = AdminPaths.stats(Signals.filterOf(statNames));
    if (!mayAsk(path)) {
      return completedFuture(false);
    }
    return pages
        .getOnce(path, texts(name -> true))
        .thenApply(answer -> answer.isPresent() && Signals.agree(known(), answer.get().numbers()));
  }

  /** The mirror's own map if no version differs. */
  CompletableFuture<Map<String, String>> versions() {
    return Pages.either(
            pages.get(AdminPaths.VERSIONS, texts(name -> name.endsWith(VERSION))),
            () -> pages.get(AdminPaths.STATS, texts(name -> name.endsWith(VERSION))))
        .thenApply(
            answer ->
                SharedKeysMap.updated(
                    mirror.versions,
                    mirror.versions.keySet(),
                    answer.map(StatValues::texts).orElse(Map.of())));
  }

  /** The same, with only these clusters' read again; empty where all must be. */
  CompletableFuture<Optional<Map<String, String>>> versionsOf(Set<String> statNames) {
    String path = AdminPaths.versionsOf(statNames);
    if (!mayAsk(path)) {
      return completedFuture(Optional.empty());
    }
    Set<String> names =
        statNames.stream().map(name -> "cluster." + name + VERSION).collect(Collectors.toSet());
    return pages
        .getOnce(path, texts(names::contains))
        .thenApply(
            answer ->
                answer.map(read -> SharedKeysMap.updated(mirror.versions, names, read.texts())));
  }

  private boolean mayAsk(String narrowPath) {
    return narrowPath.length() <= AdminPaths.MAX_LENGTH
        && pages.refusal(mirror.statsQuery.whole()) == 0;
  }

  private Stats known() {
    return mirror.stats == null ? Stats.EMPTY : mirror.stats;
  }

  private AnswerParser<Stats> numbers() {
    return pages.parsers().statsAgain(known(), mirror.versions);
  }

  private AnswerParser<StatValues> texts(Predicate<String> wanted) {
    return WholeLines.of(pages.parsers().stats(wanted, List.of()));
  }
}
