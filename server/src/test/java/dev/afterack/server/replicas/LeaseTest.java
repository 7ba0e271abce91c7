package dev.afterack.server.replicas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.afterack.alerts.AlertStore;
import dev.afterack.model.Assessment;
import dev.afterack.model.ClockSteps;
import dev.afterack.model.Keepsake;
import dev.afterack.model.Proxy;
import dev.afterack.model.Verdict;
import dev.afterack.server.Samples;
import dev.afterack.server.alerts.AlertsSeen;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.fleet.Ownership;
import dev.afterack.server.fleet.Share.Showing;
import dev.afterack.server.fleet.Watched;
import dev.afterack.server.history.PostgresServer;
import dev.afterack.server.history.SharedStore;
import dev.afterack.server.history.Store;
import dev.afterack.server.history.StoreSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a lease allows, on real PostgreSQL. */
class LeaseTest {
  private static final Duration LONG = Duration.ofMinutes(5);

  private static final Timing PATIENT = new Timing(LONG, LONG, LONG);

  private final AtomicLong secondsStepped = new AtomicLong();
  private final String database = PostgresServer.shared().newDatabase();
  private final Store store =
      Store.open(
          new StoreSettings(
              Path.of("unused"), database, PostgresServer.USER, PostgresServer.PASSWORD, LONG));
  private final SharedStore shared = Objects.requireNonNull(store.shared());
  private final Handle sql = PostgresServer.open(database);
  private final FleetView view = new FleetView();
  private final Board board = new Board(view);

  @AfterEach
  void close() {
    sql.close();
    store.close();
  }

  @Test
  void writesAndNewsAreRefusedOnceItHasEnded() throws IOException, SQLException {
    LeaseTables tables = new LeaseTables(sql, Duration.ZERO);
    long epoch = tables.join("frozen");
    shared.writeAs(epoch);
    assertThat(tables.claim(epoch, List.of("a"))).containsExactly("a");
    assertThat(store.record("early", "edge", Keepsake.EMPTY, List.of())).succeedsWithin(LONG);
    long other = new LeaseTables(sql, LONG).join("other");
    assertThat(tables.claim(other, List.of("a"))).isEmpty();

    tables.expel("other");

    assertThat(tables.renew(epoch)).isFalse();
    assertThat(tables.claim(other, List.of("a"))).containsExactly("a");
    assertThat(store.record("late", "edge", Keepsake.EMPTY, List.of()))
        .failsWithin(LONG)
        .withThrowableThat()
        .withMessageContaining("taken over");
    assertThat(store.load()).containsOnlyKeys("early");
    assertThatThrownBy(
            () ->
                store
                    .alerts()
                    .commit(
                        new AlertStore.Change(Map.of("k", "{}"), Set.of(), List.of(), Set.of())))
        .hasMessageContaining("taken over");
    try (Channel channel = new Channel(shared)) {
      assertThat(channel.send(frame(epoch, Instant.now(), 0, ByteString.EMPTY))).isFalse();
    }
  }

  @Test
  void aReplicaFrozenInATransactionHoldsNobodyUp() {
    LeaseTables tables = new LeaseTables(sql, Duration.ZERO);
    tables.join("frozen");
    Handle frozen = PostgresServer.open(database + "?ApplicationName=frozen").begin();
    frozen.execute("SELECT 1 FROM counter, replica FOR UPDATE");
    CompletableFuture<Void> write = store.record("a", "edge", Keepsake.EMPTY, List.of());

    await()
        .until(
            () -> {
              tables.expel("other");
              return tables.live().isEmpty();
            });

    assertThat(write).succeedsWithin(LONG);
    assertThatThrownBy(frozen::commit).isInstanceOf(JdbiException.class);
  }

  @Test
  void aLargeFrameArrivesWhole() throws IOException, SQLException {
    byte[] news = new byte[300_000];
    new Random(3).nextBytes(news);
    Frame sent =
        frame(new LeaseTables(sql, LONG).join("a"), Instant.now(), 5, ByteString.copyFrom(news));
    List<Frame> heard = new ArrayList<>();
    try (Channel from = new Channel(shared);
        Channel to = new Channel(shared)) {
      assertThat(from.send(sent)).isTrue();
      await().until(() -> heard.addAll(to.receive(Duration.ofMillis(50))));
    }
    assertThat(heard).containsExactly(sent);
  }

  @Test
  void aLapseShowsAtTheNextReadWithNoThreadRunning() {
    view.shareThrough(board);
    board.stand(new Standing(1, List.of(1L), System.nanoTime() + Duration.ofMillis(300).toNanos()));
    board.show("a", new Showing(Samples.healthy("edge"), "edge", null), true);

    await().until(() -> view.all().get(0).assessment().verdict() == Verdict.UNKNOWN);
    assertThat(view.ownProxies()).isEmpty();
    board.prolongIfAlone(LONG, false);
    assertThat(view.ownProxies()).as("it may have company by now").isEmpty();
    board.prolongIfAlone(LONG, true);
    assertThat(view.all().get(0).assessment().verdict()).isEqualTo(Verdict.OK);
  }

  @ParameterizedTest
  @ValueSource(ints = {-3600, 0, 3600})
  void aReadNeverSeemsLaterThanItWasWhateverTheOwnersClockSays(int secondsAhead)
      throws IOException {
    Instant readAt = Instant.now();
    Watched healthy = Samples.healthy("edge");
    Assessment theirs =
        Samples.wantingAnotherLook(healthy.assessment(), readAt.plusSeconds(secondsAhead));
    Board owner = new Board(new FleetView());
    owner.show(
        "a", new Showing(new Watched(new Proxy("edge", Map.of(), theirs), null), null, null), true);
    News news = new News(owner);
    news.startAfresh();
    long ticks = System.nanoTime();
    Frame frame = frame(2, Instant.now().plusSeconds(secondsAhead), ticks, news.next(null));

    new Peer(frame, shared, board, (key, node) -> {}).hear(frame, 1, PATIENT);

    assertThat(view.all().get(0).assessment().adminReadAt())
        .isBetween(readAt.minusSeconds(60), readAt);
  }

  @Test
  void whatAProxyLostJustBeforeItsOwnerStartedAfreshIsNotKept() throws IOException {
    Board owner = new Board(new FleetView());
    News news = new News(owner);
    Peer peer =
        new Peer(frame(2, Instant.now(), 0, ByteString.EMPTY), shared, board, (key, node) -> {});
    for (Map<String, String> labels :
        List.of(Map.of("track", "canary"), Map.<String, String>of())) {
      Proxy proxy = new Proxy("edge", labels, Samples.healthy("edge").assessment());
      owner.show("a", new Showing(new Watched(proxy, null), null, null), true);
      news.startAfresh();
      peer.hear(frame(2, Instant.now(), System.nanoTime(), news.next(null)), 1, PATIENT);
      assertThat(view.all().get(0).proxy().labels()).isEqualTo(labels);
    }
  }

  @Test
  void aReplicaIsTrustedFromWhenItSpokeAndNotFromWhenItIsHeard() throws IOException {
    Board owner = new Board(new FleetView());
    owner.show("a", new Showing(Samples.healthy("edge"), null, null), true);
    News news = new News(owner);
    news.startAfresh();
    ByteString told = news.next(null);
    Frame late = frame(2, Instant.now(), System.nanoTime() - LONG.toNanos(), told);
    Peer peer = new Peer(late, shared, board, (key, node) -> {});

    peer.hear(late, 1, PATIENT);
    assertThat(view.all().get(0).assessment().verdict()).isEqualTo(Verdict.UNKNOWN);
    peer.hear(frame(2, Instant.now(), System.nanoTime(), told), 1, PATIENT);
    assertThat(view.all().get(0).assessment().verdict()).isEqualTo(Verdict.OK);
  }

  @Test
  void alertsThatWaitedToBeWrittenDoNotBorrowTheNextEpoch() {
    LeaseTables tables = new LeaseTables(sql, LONG);
    long ended = tables.join("a");
    shared.writeAs(ended);
    AlertStore.Change change =
        new AlertStore.Change(Map.of("k", "{}"), Set.of(), List.of(), Set.of());

    try (Handle other = PostgresServer.open(database).begin()) {
      other.execute("SELECT 1 FROM counter FOR UPDATE");
      FutureTask<Void> task = new FutureTask<>(() -> store.alerts().commit(change), null);
      new Thread(task).start();
      await()
          .until(
              () ->
                  sql.select(
                              "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
                          .mapTo(Integer.class)
                          .one()
                      > 0);
      tables.leave(ended);
      shared.writeAs(tables.join("a"));
      other.rollback();
      assertThat(task).failsWithin(LONG).withThrowableThat().withMessageContaining("taken over");
    }
  }

  @Test
  void aProxyThatOnlyALostReplicaKnewCountsAsUnknownForAWhile() {
    view.shareThrough(board);
    for (long session : List.of(1L, 2L)) {
      board.mirror(session, "" + session, new Showing(Samples.healthy("p" + session), null, null));
      board.trust(session, System.nanoTime() + LONG.toNanos());
    }
    board.forget(1, Duration.ZERO);
    board.forget(2, LONG);
    assertThat(view.all())
        .extracting(watched -> watched.id() + " " + watched.assessment().verdict())
        .containsExactly("p2 UNKNOWN");
  }

  @Test
  void theExchangeOutlivesALackOfMemory() {
    AtomicInteger frames = new AtomicInteger();
    Exchange exchange =
        exchange(
            () -> {
              if (frames.incrementAndGet() == 1) {
                throw new OutOfMemoryError("a large frame");
              }
              return null;
            });
    FutureTask<Void> run = new FutureTask<>(() -> exchange.run(() -> frames.get() > 1), null);
    new Thread(run).start();
    assertThat(run).succeedsWithin(LONG);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aClockThatSteppedOrStoodStillStartsANewSession(boolean stepped) throws Exception {
    Exchange exchange = exchange(() -> null);
    AtomicBoolean stopped = new AtomicBoolean();
    Thread running = new Thread(() -> exchange.run(stopped::get));
    List<Frame> heard = new ArrayList<>();
    try (Channel other = new Channel(shared)) {
      running.start();
      await().until(() -> heard.addAll(other.receive(Duration.ofMillis(50))));
      long session = heard.get(0).session();
      if (stepped) {
        secondsStepped.set(600);
      } else {
        Map<Long, Long> echo = Map.of(session, System.nanoTime() + LONG.toNanos());
        long epoch = new LeaseTables(sql, LONG).join("b");
        other.send(
            new Frame(2, epoch, 0, Instant.now(), echo, 0, 0, Set.of(), true, ByteString.EMPTY));
      }
      await()
          .until(
              () ->
                  other.receive(Duration.ofMillis(50)).stream()
                      .anyMatch(frame -> frame.session() != session && frame.session() != 2));
    } finally {
      stopped.set(true);
      running.join();
    }
  }

  private Exchange exchange(Supplier<AlertsSeen> alerts) {
    long epoch = new LeaseTables(sql, LONG).join("a");
    board.stand(new Standing(epoch, List.of(epoch), System.nanoTime() + LONG.toNanos()));
    Ownership unasked =
        (Ownership)
            java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Ownership.class},
                (self, method, arguments) -> null);
    ClockSteps steps =
        new ClockSteps(() -> Instant.now().plusSeconds(secondsStepped.get()), System::nanoTime);
    return new Exchange(shared, board, unasked, Timing.of(Duration.ZERO), steps, alerts);
  }

  private static Frame frame(long epoch, Instant time, long ourTicks, ByteString news) {
    return new Frame(2, epoch, 0, time, Map.of(1L, ourTicks), 0, 0, Set.of("edge"), true, news);
  }
}
