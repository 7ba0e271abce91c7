package dev.afterack.samples.testbed;

import java.util.Locale;
import java.util.Map;

/**
 * What a real request got.
 *
 * @param status the HTTP status, or 0 if the connection or the handshake failed
 * @param body the body, or why there was no answer
 * @param serial the serial of the certificate that was served, or empty without TLS
 */
public record Reply(int status, Map<String, String> headers, String body, String serial) {
  static Reply none(Exception cause) {
    return new Reply(0, Map.of(), String.valueOf(cause.getMessage()), "");
  }

  public boolean failed() {
    return status == 0;
  }

  /** The header's value, or empty. */
  public String header(String name) {
    return headers.getOrDefault(name.toLowerCase(Locale.ROOT), "");
  }

  /** Whether this is a 200 from that backend. */
  public boolean isFrom(Backend backend) {
    return status == 200 && header(Backend.NAME_HEADER).equals(backend.name());
  }

  @Override
  public String toString() {
    if (failed()) {
      return "no answer (" + body + ")";
    }
    var text = new StringBuilder("HTTP " + status);
    String firstLine = body.lines().findFirst().orElse("");
    if (!firstLine.isEmpty()) {
      text.append(" \"").append(firstLine, 0, Math.min(80, firstLine.length())).append('"');
    }
    if (!header("server").isEmpty() && !header("server").equals("envoy")) {
      text.append(", server ").append(header("server"));
    }
    if (!header(WasmModule.STAMP_HEADER).isEmpty()) {
      text.append(", stamped ").append(header(WasmModule.STAMP_HEADER));
    }
    return serial.isEmpty() ? text.toString() : text + ", certificate " + serial;
  }
}
