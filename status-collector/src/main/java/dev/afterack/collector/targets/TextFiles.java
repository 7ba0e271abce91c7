package dev.afterack.collector.targets;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the text files that people write, however their editor saved them. */
public final class TextFiles {
  /** The size of the largest file that is read. */
  public static final int MAX_BYTES = 16 << 20;

  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private TextFiles() {}

  /**
   * Reads UTF-8 or UTF-16, with or without a byte order mark. Every line ends in {@code \n}.
   *
   * @throws IllegalArgumentException with the file and why it cannot be read
   */
  public static String read(Path file) {
    byte[] bytes = bytes(file);
    Charset charset = charset(bytes);
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length);
    boolean malformed = charset.newDecoder().decode(in, out, true).isError();
    String text = out.flip().toString().replace("\r\n", "\n").replace('\r', '\n');
    int nul = text.indexOf('\0');
    if (malformed || nul >= 0) {
      long line =
          1 + text.chars().limit(nul < 0 ? text.length() : nul).filter(c -> c == '\n').count();
      throw new IllegalArgumentException(
          String.format(
              "%s:%d: byte 0x%02X (expected: text in UTF-8 or UTF-16)",
              file, line, nul < 0 ? in.get() : 0));
    }
    return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
  }

  private static byte[] bytes(Path file) {
    if (Files.isDirectory(file)) {
      throw new IllegalArgumentException(file + ": a directory (expected: a file)");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new IllegalArgumentException(
            file + ": too large (expected: at most " + (MAX_BYTES >> 20) + " MiB)");
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw new IllegalArgumentException(file + ": no such file", e);
    } catch (AccessDeniedException e) {
      throw new IllegalArgumentException(file + ": no permission to read it", e);
    } catch (IOException e) {
      throw new IllegalArgumentException(file + ": cannot be read: " + e.getMessage(), e);
    }
  }

  /** Without a mark, UTF-16 shows by the zero half of a first character in ASCII. */
  private static Charset charset(byte[] bytes) {
    if (bytes.length < 2) {
      return UTF_8;
    }
    int first = Byte.toUnsignedInt(bytes[0]);
    int second = Byte.toUnsignedInt(bytes[1]);
    if ((first == 0xFE && second == 0xFF) || (first == 0 && second != 0)) {
      return UTF_16BE;
    }
    return (first == 0xFF && second == 0xFE) || (first != 0 && second == 0) ? UTF_16LE : UTF_8;
  }
}
