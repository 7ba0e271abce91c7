package dev.afterack.samples.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.afterack.samples.faults.FaultyFront.Fault;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Answers to a request for clusters that are too large, in each way that costs memory. */
final class Floods {
  private static final String START = "{\"configs\": [{\"dynamic_active_clusters\": [";
  private static final String CLUSTER = START + "{\"cluster\": {\"a\": ";
  private static final String END = "]}]}";

  /** As Envoy indents it. */
  private static final String USUAL_CLUSTER =
      """
      {
       "version_info": "1",
       "cluster": {
        "name": "outbound|80||service-%1$d.shop.svc.cluster.local",
        "type": "ORIGINAL_DST",
        "circuit_breakers": {
         "thresholds": [
          {
           "max_connections": 4294967295,
           "max_requests": 4294967295
          }
         ]
        },
        "transport_socket_matches": [%2$s]
       },
       "last_updated": "2026-01-01T00:00:00Z"
      }"""
          .indent(4);

  private static final String USUAL_MATCH =
      """
      {
       "name": "mode-%d",
       "match": {
        "tlsMode": "istio"
       },
       "transport_socket": {
        "name": "envoy.transport_sockets.raw_buffer",
        "typed_config": {
         "@type": "type.googleapis.com/envoy.extensions.transport_sockets.raw_buffer.v3.RawBuffer"
        }
       }
      }"""
          .indent(7);

  private Floods() {}

  /** By a word for each. */
  static Map<String, Fault> all() {
    String padding = "x".repeat(1_000);
    AtomicLong serial = new AtomicLong();
    return Map.of(
        "text",
        endless(CLUSTER + "\"", () -> padding),
        "entries",
        endless(
            START,
            () -> "{\"cluster\": {\"name\": \"" + padding + serial.incrementAndGet() + "\"}},"),
        "nesting",
        endless(CLUSTER, () -> "[".repeat(100)),
        "key",
        endless("{\"", () -> padding),
        "zippedText",
        zipped(CLUSTER + "\"", "x", 300, ""),
        "zippedDigits",
        zipped(CLUSTER + "[", "0,", 8, "0]}}" + END),
        "zippedEntries",
        zipped(START, "{\"cluster\":{}},", 30, ""),
        "silence",
        (request, real) -> {},
        "trickle",
        (request, real) -> {
          HttpServerResponse response = request.response().setChunked(true);
          Vertx vertx = Vertx.currentContext().owner();
          long timer = vertx.setPeriodic(1_000, tick -> response.write(" "));
          response.closeHandler(closed -> vertx.cancelTimer(timer));
        });
  }

  /** A dump that is sound, and about so large. */
  static Fault soundDump(int megabytes) {
    String matches =
        IntStream.range(0, 20).mapToObj(USUAL_MATCH::formatted).collect(Collectors.joining(","));
    String body =
        IntStream.rangeClosed(
                0, megabytes * 1_000_000 / USUAL_CLUSTER.formatted(0, matches).length())
            .mapToObj(i -> USUAL_CLUSTER.formatted(i, matches))
            .collect(Collectors.joining(",", START, END));
    return (request, real) -> request.response().end(body);
  }

  private static Fault endless(String start, Supplier<String> piece) {
    return (request, real) -> pour(request.response().setChunked(true), start, piece);
  }

  private static void pour(HttpServerResponse response, String start, Supplier<String> piece) {
    Context loop = Vertx.currentContext();
    response
        .write(Stream.generate(piece).limit(64).collect(Collectors.joining("", start, "")))
        .onSuccess(sent -> loop.runOnContext(next -> pour(response, "", piece)));
  }

  private static Fault zipped(String start, String piece, int mebibytes, String end) {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(start.getBytes(UTF_8));
      byte[] mebibyte = piece.repeat((1 << 20) / piece.length()).getBytes(UTF_8);
      for (int i = 0; i < mebibytes; i++) {
        out.write(mebibyte);
      }
      out.write(end.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Buffer body = Buffer.buffer(zipped.toByteArray());
    return (request, real) -> request.response().putHeader("Content-Encoding", "gzip").end(body);
  }
}
