package dev.afterack.collector.saved;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.afterack.collector.content.Contents;
import dev.afterack.collector.content.Repeats;
import dev.afterack.collector.wire.AdminParsers;
import dev.afterack.collector.wire.AnswerParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Gathers the pages of one file. */
final class PageSink {
  final Contents contents;
  final AdminParsers parsers;
  final Repeats repeats = new Repeats();
  private final String file;
  private final List<Page> pages = new ArrayList<>();

  /** Whether something of Envoy's has begun, after which an error means damage. */
  boolean begun;

  PageSink(String file, Contents contents, AdminParsers parsers) {
    this.file = file;
    this.contents = contents;
    this.parsers = parsers;
  }

  void add(String at, String kind, Map<String, Object> counts, Page.Body body) {
    begun = true;
    pages.add(new Page(file, at, kind, counts, body));
  }

  List<Page> pages() {
    return pages;
  }

  static void feed(AnswerParser<?> parser, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    parser.feed(bytes, 0, bytes.length);
  }

  static <T> T parse(AnswerParser<T> parser, String text) {
    feed(parser, text);
    return parser.finish();
  }
}
