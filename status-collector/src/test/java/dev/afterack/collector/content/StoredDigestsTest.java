package dev.afterack.collector.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.google.common.io.Resources;
import dev.afterack.model.ResourceType;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Histories and snapshots hold digests, so those that version 0.1.0 gave must never change. */
class StoredDigestsTest {
  static Stream<String[]> released() throws IOException {
    return Resources.readLines(Resources.getResource(StoredDigestsTest.class, "digests.tsv"), UTF_8)
        .stream()
        .map(line -> line.split("\t", -1));
  }

  @ParameterizedTest
  @MethodSource("released")
  void staysAsReleased(String digest, ResourceType type, String json) throws IOException {
    try (JsonParser parser = new JsonFactory().createParser(json)) {
      assertThat(new Contents().admit(type, JsonTrees.read(parser)).digest()).isEqualTo(digest);
    }
  }
}
