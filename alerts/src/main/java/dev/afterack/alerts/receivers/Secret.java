package dev.afterack.alerts.receivers;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A key or URL, given in the config or kept in a file. A file is read again for each use. */
public final class Secret {
  private static final int MAX_BYTES = 1 << 20;

  private final String text;
  private final @Nullable Path file;

  private Secret(String text, @Nullable Path file) {
    this.text = text;
    this.file = file;
  }

  public static Secret of(String text) {
    return new Secret(text, null);
  }

  public static Secret inFile(Path file) {
    return new Secret("", file);
  }

  /**
   * The value, trimmed. May block.
   *
   * @param key the config key, for the error
   */
  String read(String key) {
    String value = (file == null ? text : contents(key, file)).strip();
    if (value.isEmpty()) {
      throw invalid(key, "empty", "a value");
    }
    return value;
  }

  SettingException invalid(String key, String found, String expected) {
    String place = file == null ? key : key + ": " + file;
    return new SettingException(place + ": " + found + " (expected: " + expected + ")");
  }

  private String contents(String key, Path path) {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(path)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (NoSuchFileException e) {
      throw invalid(key, "no such file", "a readable file");
    } catch (AccessDeniedException e) {
      throw invalid(key, "permission denied", "a readable file");
    } catch (IOException e) {
      throw invalid(key, "cannot be read", "a readable file");
    }
    if (bytes.length > MAX_BYTES) {
      throw invalid(key, "too large", "at most 1 MiB");
    }
    boolean utf16 = bytes.length > 1 && (bytes[0] == (byte) 0xff || bytes[0] == (byte) 0xfe);
    return new String(bytes, utf16 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8)
        .replace("\ufeff", "");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Secret that
        && text.equals(that.text)
        && Objects.equals(file, that.file);
  }

  @Override
  public int hashCode() {
    return Objects.hash(text, file);
  }

  @Override
  public String toString() {
    return file == null ? "[hidden]" : "[in " + file + "]";
  }
}
