package dev.afterack.alerts;

import dev.afterack.model.ResourceKey;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What makes two occurrences the same alert. */
record AlertKey(String code, ResourceKey resource, Map<String, String> labels) {
  private static final int ID_BYTES = 10;

  static AlertKey of(Alert alert) {
    return new AlertKey(alert.code(), alert.resource(), alert.labels());
  }

  String id() {
    List<String> parts = new ArrayList<>(List.of(code, resource.toString()));
    new TreeMap<>(labels).forEach((name, value) -> parts.addAll(List.of(name, value)));
    return digest(parts);
  }

  /** Lengths go in too, so that no name can pass for another by holding a separator. */
  static String digest(List<String> parts) {
    try {
      MessageDigest sha = MessageDigest.getInstance("SHA-256");
      parts.forEach(
          part -> sha.update((part.length() + ":" + part).getBytes(StandardCharsets.UTF_8)));
      return HexFormat.of().formatHex(sha.digest(), 0, ID_BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }
}
