package dev.afterack.server.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.collector.csds.CsdsSnapshot;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.PollFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CsdsJoinTest {
  @Test
  void aLackingSourceLeavesTheOthersToSpeak() {
    PollFailure why = new PollFailure(PollFailure.Cause.UNREACHABLE, "no istiod", Instant.EPOCH);
    Feed<CsdsSnapshot> lacking = Feed.lacking(why);
    Feed<CsdsSnapshot> empty = Feed.of(new CsdsSnapshot(Instant.EPOCH, Map.of()));

    assertThat(new CsdsJoin(List.of(lacking), Duration.ZERO).about("a"))
        .isEqualTo(Feed.lacking(why));
    assertThat(new CsdsJoin(List.of(lacking, empty), Duration.ZERO).about("a"))
        .isEqualTo(Feed.of(Intent.notListed(Instant.EPOCH, "a")));
  }

  private static final Instant NOW = Instant.parse("2025-01-01T00:00:00Z");
  private static final PollFailure DOWN = new PollFailure(PollFailure.Cause.REFUSED, "down", NOW);

  private static Feed<CsdsSnapshot> listing(int secondsAgo, String... nodes) {
    return Feed.of(Rig.snapshot(NOW.minusSeconds(secondsAgo), nodes));
  }

  private static Feed<Intent> join(Feed<CsdsSnapshot> first, Feed<CsdsSnapshot> second) {
    return new CsdsJoin(List.of(first, second), Duration.ofSeconds(10)).about("n");
  }

  @Test
  void oneSourceThatListsTheNodeIsEnough() {
    Feed<Intent> joined = join(listing(9, "n").failed(DOWN), listing(1, "n"));

    assertThat(joined.failure()).isNull();
    assertThat(joined.latest().readAt()).isEqualTo(NOW.minusSeconds(1));
  }

  @Test
  void aNodeIsUnlistedOnlyIfEverySourceAnswered() {
    assertThat(join(listing(1), listing(5)))
        .isEqualTo(Feed.of(Intent.notListed(NOW.minusSeconds(5), "n")));
    assertThat(join(listing(1), Feed.awaited())).isEqualTo(Feed.awaited());
    assertThat(join(listing(1), listing(5).failed(DOWN))).isEqualTo(Feed.awaited().failed(DOWN));
  }

  @Test
  void theLastWordOfAFailingSourceIsKeptWithItsFailure() {
    Feed<Intent> joined = join(listing(1), listing(5, "n").failed(DOWN));

    assertThat(joined.latest().connected()).isTrue();
    assertThat(joined.failure()).isEqualTo(DOWN);
  }

  @Test
  void ofTwoThatListItTheFirstSpeaksUnlessItHangs() {
    assertThat(join(listing(9, "n"), listing(0, "n")).latest().readAt())
        .isEqualTo(NOW.minusSeconds(9));
    assertThat(join(listing(25, "n"), listing(0, "n")).latest().readAt()).isEqualTo(NOW);
  }

  @Test
  void aSourceThatFailsInPartStillSpeaksForItsOtherReplicas() {
    Map<String, Intent> nodes = new HashMap<>(Rig.snapshot(NOW, "n").nodes());
    nodes.putAll(Rig.snapshot(NOW.minusSeconds(5), "lost").nodes());
    CsdsJoin join =
        new CsdsJoin(
            List.of(Feed.of(new CsdsSnapshot(NOW, nodes)).failed(DOWN)), Duration.ofSeconds(10));

    assertThat(join.listed()).containsExactly("n");
    assertThat(join.about("n").failure()).isNull();
    assertThat(join.about("lost").failure()).isEqualTo(DOWN);
    assertThat(join.about("other").latest()).isNull();
  }

  @Test
  void withoutSourcesCsdsIsNotConfigured() {
    assertThat(new CsdsJoin(List.of(), Duration.ofSeconds(1)).about("n").configured()).isFalse();
  }
}
