package dev.afterack.collector.saved;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.io.Writer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Reads JSON and YAML documents out of a text, and says where they break without quoting them. */
final class Documents {
  private static final StreamReadConstraints LIMITS =
      StreamReadConstraints.builder().maxStringLength(64 << 20).build();
  private static final JsonFactory JSON =
      JsonFactory.builder().streamReadConstraints(LIMITS).build();

  private final TextSource text;
  private final PageSink sink;
  private @Nullable UnusableFileException refusal;

  Documents(TextSource text, PageSink sink) {
    this.text = text;
    this.sink = sink;
  }

  /** What the first document that gave no page is; null if there was none. */
  @Nullable UnusableFileException refusal() {
    return refusal;
  }

  /** Reads one document, and leaves the text just after it. */
  void readJson() throws IOException {
    long firstLine = text.line();
    try (JsonParser parser = JSON.createParser(text)) {
      try {
        parser.nextToken();
        walk(parser);
      } catch (JsonProcessingException e) {
        boolean atEnd = text.peekLine() == null && e.getOriginalMessage().contains("end-of-input");
        throw broken("JSON", e, atEnd, firstLine, parser.currentLocation());
      }
      int lineEnds = parser.currentLocation().getLineNr() - 1;
      text.resume(parser.releaseBuffered(Writer.nullWriter()), lineEnds);
    }
  }

  /** Reads all the documents up to the end of the text. */
  void readYaml(Predicate<String> noise) throws IOException {
    long firstLine = text.line();
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    YAMLFactory factory =
        YAMLFactory.builder()
            .loaderOptions(options)
            .streamReadConstraints(LIMITS)
            .enable(YAMLParser.Feature.EMPTY_STRING_AS_NULL)
            .enable(YAMLParser.Feature.PARSE_BOOLEAN_LIKE_WORDS_AS_STRINGS)
            .build();
    YAMLParser yaml = factory.createParser(text.blanking(noise));
    try (JsonParser parser = new WithoutAliases(yaml, firstLine)) {
      while (parser.nextToken() != null) {
        walk(parser);
      }
    } catch (JsonProcessingException e) {
      throw broken("YAML", e, false, firstLine, yaml.currentLocation());
    }
  }

  private void walk(JsonParser parser) throws IOException {
    UnusableFileException stranger = DocumentWalk.of(parser, sink);
    refusal = refusal == null ? stranger : refusal;
  }

  private static UnusableFileException broken(
      String syntax, JsonProcessingException e, boolean atEnd, long firstLine, JsonLocation at) {
    long line = at.getLineNr();
    long column = at.getColumnNr();
    if (e.getCause() instanceof MarkedYAMLException marked && marked.getProblemMark() != null) {
      line = marked.getProblemMark().getLine() + 1L;
      column = marked.getProblemMark().getColumn() + 1L;
    }
    String fault;
    if (atEnd) {
      fault = "is cut short";
    } else if (e instanceof StreamConstraintsException
        || String.valueOf(e.getOriginalMessage()).contains("nests too deeply")) {
      fault = "is above a limit (expected: texts of up to 64 MiB, nested up to 200 levels deep)";
    } else {
      fault = "is not valid";
    }
    return UnusableFileException.damaged(
        "its "
            + syntax
            + " "
            + fault
            + " at line "
            + (firstLine + line - 1)
            + ", column "
            + column);
  }

  /** Jackson gives an alias as the text of its name, which would pass for the value. */
  private static final class WithoutAliases extends JsonParserDelegate {
    private final YAMLParser yaml;
    private final long firstLine;

    WithoutAliases(YAMLParser yaml, long firstLine) {
      super(yaml);
      this.yaml = yaml;
      this.firstLine = firstLine;
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
      JsonToken token = yaml.nextToken();
      if (yaml.isCurrentAlias()) {
        throw UnusableFileException.damaged(
            "line "
                + (firstLine + yaml.currentLocation().getLineNr() - 1)
                + " is a YAML alias (expected: the value written out, as `yq 'explode(.)'` does)");
      }
      return token;
    }
  }
}
