package dev.afterack.collector.credentials;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RotatingTest {
  @TempDir Path directory;

  @Test
  void followsASymlinkSwap() throws IOException {
    Path link = Files.createSymbolicLink(directory.resolve("token"), write("a", "old"));
    Rotating<String> token = follow(link);

    Path next = Files.createSymbolicLink(directory.resolve("next"), write("b", "new"));
    Files.move(next, link, StandardCopyOption.ATOMIC_MOVE);
    settle(token);

    assertThat(token.get()).isEqualTo("new");
  }

  @Test
  void neverTakesWhatIsStillBeingWritten() throws IOException {
    Rotating<String> token = follow(write("token", "old"));

    for (String part : List.of("n", "ne", "new")) {
      write("token", part);
      token.check();
      assertThat(token.get()).isEqualTo("old");
    }
    token.check();

    assertThat(token.get()).isEqualTo("new");
  }

  @Test
  void keepsTheLastGoodValueUntilBothFilesAgree() throws IOException {
    Rotating<String> pair = follow(write("cert", "old"), write("key", "old"));

    write("cert", "new");
    settle(pair);
    assertThat(pair.get()).isEqualTo("old");
    assertThat(pair.isBroken()).isTrue();

    Files.delete(directory.resolve("key"));
    settle(pair);
    assertThat(pair.get()).isEqualTo("old");

    write("key", "new");
    settle(pair);
    assertThat(pair.get()).isEqualTo("new");
    assertThat(pair.isBroken()).isFalse();
  }

  @Test
  void aComplaintDoesNotQuoteTheSecret() throws IOException {
    Path file = write("token", "hunter2\nhunter3");

    assertThatThrownBy(() -> HeaderSecret.inFile(file))
        .hasMessageStartingWith(file + ": it cannot be sent in a header")
        .hasMessageNotContaining("hunter");
  }

  private static Rotating<String> follow(Path... files) {
    return new Rotating<>(
        List.of(files),
        texts -> {
          if (Set.copyOf(texts).size() > 1) {
            throw new IllegalArgumentException("they differ");
          }
          return texts.get(0);
        });
  }

  private static void settle(Rotating<?> value) {
    value.check();
    value.check();
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }
}
