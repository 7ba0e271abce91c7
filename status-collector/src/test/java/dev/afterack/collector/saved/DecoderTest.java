package dev.afterack.collector.saved;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecoderTest {
  private static final List<String> PARTS = List.of("plain text\n", "é", "€", "😀", "\033[1;34m");

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-32"})
  void charactersAndColourCodesMayStraddleReads(Charset charset) throws IOException {
    Random random = new Random(3);
    String text =
        random.ints(20_000, 0, PARTS.size()).mapToObj(PARTS::get).collect(Collectors.joining())
            + "€";
    byte[] whole = text.getBytes(charset);
    Decoder decoder =
        new Decoder(
            new ByteArrayInputStream(whole, 0, whole.length - 1) {
              @Override
              public synchronized int read(byte[] into, int offset, int length) {
                return super.read(
                    into, offset, random.nextInt(500) == 0 ? length : 1 + random.nextInt(30));
              }
            },
            charset);

    char[] read = new char[text.length() + Decoder.CHUNK];
    int end = 0;
    while (!decoder.isDrained()) {
      end = decoder.readInto(read, end);
    }

    assertThat(new String(read, 0, end))
        .isEqualTo(new String(whole, 0, whole.length - 1, charset).replace("\033[1;34m", ""));
  }
}
