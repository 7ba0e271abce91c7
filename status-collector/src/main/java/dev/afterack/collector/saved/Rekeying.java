package dev.afterack.collector.saved;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.Map;

/**
 * Replaces the fingerprints of redacted values with keyed ones. Equal values stay equal within one
 * snapshot, and nobody can test a guess, since the key is never written.
 */
final class Rekeying {
  private final HashFunction keyed;

  Rekeying() {
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    keyed = Hashing.hmacSha256(key);
  }

  Value of(Value tree) {
    return of(tree, "", "");
  }

  private Value of(Value value, String above, String field) {
    if (value instanceof Value.Redacted redacted && !redacted.equals(Value.Redacted.BY_SENDER)) {
      return new Value.Redacted(keyed.hashString(redacted.fingerprint(), UTF_8).toString());
    }
    if (value instanceof Value.Items) {
      return new Value.Items(value.items().stream().map(item -> of(item, above, field)).toList());
    }
    if (!(value instanceof Struct struct)) {
      return value;
    }
    Map<String, Value> fields = new HashMap<>();
    struct.forEach(
        (name, member) -> {
          boolean open = name.startsWith("inline_") && isNamedByHash(struct, above, field);
          fields.put(name, open ? member : of(member, field, name));
        });
    return Struct.of(fields);
  }

  /**
   * Certificates are public, and a Wasm module's SHA-256 must still equal that of the same module
   * where it is fetched. Neither can be guessed.
   */
  private static boolean isNamedByHash(Value dataSource, String above, String field) {
    return !dataSource.get(Value.CERTIFICATES).items().isEmpty()
        || (above.equals("code") && field.equals("local") && dataSource.has("inline_bytes"));
  }
}
