package dev.afterack.controlplane;

import com.google.common.base.Suppliers;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.protobuf.Any;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Message;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;

/**
 * One resource's contents, shared by all streams that carry them. They are redacted when a report
 * first needs them, and the original is then let go.
 */
final class Contents {
  private record Digested(HashCode fingerprint, Any redacted) {}

  private final String name;
  private final Supplier<Digested> digested;

  Contents(String name, Any original, MessageTypes types) {
    this.name = name;
    this.digested =
        Suppliers.memoize(
            () -> new Digested(fingerprint(original, types), new Redactor(types).redact(original)));
  }

  String name() {
    return name;
  }

  Any redacted() {
    return digested.get().redacted();
  }

  /** Compares the originals, so a new key under an old certificate is a difference. */
  @SuppressWarnings("ReferenceEquality") // Pooled, so identity settles the usual case cheaply.
  boolean sameAs(Contents other) {
    return this == other || digested.get().fingerprint().equals(other.digested.get().fingerprint());
  }

  /** Equal messages can list their maps in different orders, which this hash does not see. */
  private static HashCode fingerprint(Any original, MessageTypes types) {
    Message unpacked = types.unpack(original);
    Message message = unpacked == null ? original : unpacked;
    byte[] bytes = new byte[message.getSerializedSize()];
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    out.useDeterministicSerialization();
    try {
      message.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Hashing.sha256().hashBytes(bytes);
  }
}
