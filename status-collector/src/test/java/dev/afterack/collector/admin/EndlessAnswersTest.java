package dev.afterack.collector.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.afterack.collector.content.Contents;
import dev.afterack.collector.wire.MalformedAnswerException;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Feed;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever grows with an answer counts against the heap's share for answers. */
class EndlessAnswersTest {
  private static final String FULL = "need more than 4 MiB";

  private final Vertx vertx = Vertx.vertx();
  private final FakeAdmin admin = new FakeAdmin(vertx);
  private final AdminCollector collector =
      new AdminCollector(
          vertx,
          new Contents(),
          Duration.ofDays(10_000),
          "",
          new Limits(Duration.ofMinutes(1), 64 << 20, 4 << 20));
  private final AtomicLong serial = new AtomicLong();

  @AfterEach
  void closeAll() {
    collector.close();
    vertx.close().await();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          dynamic_route; {"configs": [{"dynamic_route_configs": [{"a": "; text
          dynamic_route; {"configs": [{"dynamic_route_configs": [;        {},
          dynamic_route; {"configs": [{"dynamic_route_configs": [;        {"route_config": {"name": "#"}},
          /clusters;     {"cluster_statuses": [;                          {"name": "#", "host_statuses": [{}]},
          /certs;        {"certificates": [;                              {"ca_cert": [{"path": "#"}]},
          /server_info;  {"node": [;                                      {"id": "#"},
          &filter=%5E;   '';                                              name#: 1~
          TextReadouts;  '';                                              #.version_text: "#"~
          """)
  void anAnswerWithoutEndIsGivenUpLongBeforeTheLimitOnItsSize(
      String uri, String start, String piece) {
    admin.interceptor =
        request ->
            request.uri().contains(uri) && pour(request.response().setChunked(true), start, piece);

    assertThat(poll().failure().message()).contains(FULL);
  }

  @Test
  void aSmallEntryThatWouldBecomeALargeTreeIsNotParsed() throws IOException {
    answerRoutes(routes("{\"a\": [" + "0,".repeat(200_000) + "0]}"), 0);

    assertThat(poll().failure().message()).contains(FULL);
  }

  @Test
  void aNameHasALimit() throws IOException {
    answerRoutes(routes("{\"name\": \"" + "n".repeat(16_384) + "\"}"), 0);
    assertThat(poll().failure()).isNull();

    answerRoutes(routes("{\"name\": \"" + "n".repeat(16_385) + "\"}"), 0);
    assertThat(poll().failure().message()).contains("longer than 16384 characters");
  }

  @Test
  void gzipThatLacksItsEndIsCutShort() throws IOException {
    answerRoutes(routes("{}"), 8);

    assertThat(poll().failure().message()).contains("gzip is cut short");
  }

  @Test
  void theLargestAnswerMakesRoomThoughItIsNotTheOneThatGrows() {
    AnswerRoom room = new AnswerRoom(10 << 20);
    List<String> evicted = new ArrayList<>();
    AnswerRoom.Place stalled = room.enter(full -> evicted.add("stalled"));
    AnswerRoom.Place growing = room.enter(full -> evicted.add("growing"));

    stalled.add(9 << 20);
    growing.add(2 << 20);

    assertThat(evicted).containsExactly("stalled");
    assertThatThrownBy(() -> stalled.add(1)).isInstanceOf(MalformedAnswerException.class);
    growing.add(8 << 20);
    growing.leave();
    assertThat(room.isCrowded()).isFalse();
  }

  private static String routes(String table) {
    return "{\"configs\": [{\"dynamic_route_configs\": [{\"route_config\": " + table + "}]}]}";
  }

  private void answerRoutes(String body, int bytesCut) throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(body.getBytes(UTF_8));
    }
    Buffer bytes = Buffer.buffer(zipped.toByteArray()).slice(0, zipped.size() - bytesCut);
    admin.interceptor =
        request ->
            request.uri().contains("dynamic_route")
                && request.response().putHeader("Content-Encoding", "gzip").end(bytes) != null;
  }

  /** In the piece, # is a new number each time, and ~ a line feed. */
  private boolean pour(HttpServerResponse response, String start, String piece) {
    StringBuilder text = new StringBuilder(start);
    while (text.length() < 60_000) {
      text.append(piece.replace("#", "n" + serial.incrementAndGet()).replace('~', '\n'));
    }
    response
        .write(text.toString())
        .onSuccess(sent -> vertx.runOnContext(next -> pour(response, "", piece)));
    return true;
  }

  private Feed<AdminEvidence> poll() {
    AtomicReference<Feed<AdminEvidence>> feed = new AtomicReference<>();
    try (AdminWatch unused = collector.watch(admin.address(""), feed::set)) {
      return await().atMost(Duration.ofMinutes(1)).until(feed::get, Objects::nonNull);
    }
  }
}
