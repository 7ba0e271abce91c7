package dev.afterack.collector.csds;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.protobuf.MessageLite;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Converts each distinct message once, for as long as it is in every answer. Between answers it
 * knows messages by their hash, because their bytes are not redacted.
 */
final class Memo<M extends MessageLite, V> {
  private final Function<M, V> conversion;
  private Map<M, V> inThisAnswer = new HashMap<>();
  private Map<HashCode, V> current = new HashMap<>();
  private Map<HashCode, V> previous = Map.of();

  Memo(Function<M, V> conversion) {
    this.conversion = conversion;
  }

  V get(M message) {
    return inThisAnswer.computeIfAbsent(message, this::recallOrConvert);
  }

  private V recallOrConvert(M message) {
    HashCode hash = Hashing.sha256().hashBytes(message.toByteArray());
    V known = previous.get(hash);
    V value = known == null ? conversion.apply(message) : known;
    current.put(hash, value);
    return value;
  }

  /** The hashes of the messages in the last answer. */
  Set<HashCode> known() {
    return previous.keySet();
  }

  /** Null unless the message was in the last answer, or has been met in this one. */
  @Nullable V recall(HashCode hash) {
    return current.computeIfAbsent(hash, previous::get);
  }

  void endAnswer() {
    previous = current;
    current = new HashMap<>();
    inThisAnswer = new HashMap<>();
  }
}
