package dev.afterack.samples.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dylibso.chicory.wabt.Wat2Wasm;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A proxy-wasm module, compiled from the WAT files beside this class. */
public final class WasmModule {
  /** The response header that {@link #stamping} sets. */
  public static final String STAMP_HEADER = "x-wasm";

  private static final Map<String, WasmModule> COMPILED = new ConcurrentHashMap<>();

  private final byte[] code;

  private WasmModule(byte[] code) {
    this.code = code;
  }

  /** Sets {@code x-wasm: STAMP} on responses, and traps on a request with an {@code x-trap}. */
  public static WasmModule stamping(String stamp) {
    String length = Integer.toString(stamp.getBytes(UTF_8).length);
    return compile(source("stamp.wat").replace("STAMP_LENGTH", length).replace("STAMP", stamp));
  }

  /** Answers 403 to a request without an {@code authorization} header. */
  public static WasmModule guard() {
    return compile(source("guard.wat"));
  }

  /** Is valid, and refuses to start. */
  public static WasmModule refusingToStart() {
    return compile(source("refuse-start.wat"));
  }

  /** Answers 403, and fails to start on two threads. Of three workers, some run it and some not. */
  public static WasmModule flakyAtStart() {
    return compile(source("flaky-start.wat"));
  }

  /** Is not WebAssembly at all. */
  public static WasmModule corrupt() {
    return new WasmModule("<html>Please sign in</html>".getBytes(UTF_8));
  }

  public static WasmModule compile(String wat) {
    return COMPILED.computeIfAbsent(wat, text -> new WasmModule(Wat2Wasm.parse(text)));
  }

  public byte[] bytes() {
    return code.clone();
  }

  public String sha256() {
    return Hashing.sha256().hashBytes(code).toString();
  }

  /** Returns the file that it made in the directory. */
  public Path writeTo(Path directory) {
    try {
      return Files.write(directory.resolve(sha256() + ".wasm"), code);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String base64() {
    return Base64.getEncoder().encodeToString(code);
  }

  private static String source(String file) {
    try (InputStream in = WasmModule.class.getResourceAsStream(file)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
