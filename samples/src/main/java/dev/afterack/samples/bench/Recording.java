package dev.afterack.samples.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.afterack.samples.testbed.Reply;
import io.vertx.core.buffer.Buffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One answer of a real Envoy, which can be told again as any other proxy would give it. */
final class Recording {
  private static final String TRAFFIC =
      "(?:stream_(?:rq|cx)_(?:total|completed|2xx|200)|rq_total|rq_success|cx_total)";

  /** The groups are, in order: the node id, a time, a time in a stat, a counter of traffic. */
  private static final Pattern VARYING =
      Pattern.compile(
          "("
              + LargeProxy.NODE_ID
              + ")"
              + "|\"last_updated\": \"([^\"]+)\""
              + "|update_time: ([1-9]\\d*)"
              + "|"
              + TRAFFIC
              + "(?::|\\{[^}\\n]*}) ([1-9]\\d*)");

  /** Who tells it, and when. */
  record Teller(String nodeId, long clockOffsetMillis, long trafficFactor) {}

  private final int status;
  private final List<byte[]> fixed = new ArrayList<>();
  private final List<Function<Teller, String>> varying = new ArrayList<>();
  private final int size;

  Recording(Reply reply) {
    status = reply.status();
    String body = reply.body();
    size = body.length();
    int end = 0;
    Matcher found = VARYING.matcher(body);
    while (found.find()) {
      int group =
          IntStream.rangeClosed(1, 4)
              .filter(each -> found.start(each) >= 0)
              .findFirst()
              .orElseThrow();
      fixed.add(body.substring(end, found.start(group)).getBytes(UTF_8));
      varying.add(variation(group, found.group(group)));
      end = found.end(group);
    }
    fixed.add(body.substring(end).getBytes(UTF_8));
  }

  private static Function<Teller, String> variation(int group, String recorded) {
    if (group == 1) {
      return Teller::nodeId;
    }
    if (group == 2) {
      Instant time = Instant.parse(recorded);
      return teller -> time.plusMillis(teller.clockOffsetMillis()).toString();
    }
    long number = Long.parseLong(recorded);
    return group == 3
        ? teller -> Long.toString(number + teller.clockOffsetMillis())
        : teller -> Long.toString(number * teller.trafficFactor());
  }

  int status() {
    return status;
  }

  Buffer toldBy(Teller teller) {
    Buffer body = Buffer.buffer(size + size / 16);
    for (int i = 0; i < varying.size(); i++) {
      body.appendBytes(fixed.get(i)).appendBytes(varying.get(i).apply(teller).getBytes(UTF_8));
    }
    return body.appendBytes(fixed.get(varying.size()));
  }
}
