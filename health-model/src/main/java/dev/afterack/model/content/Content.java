package dev.afterack.model.content;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One resource's contents and their digest. Equal contents are interned on entry, so whatever is
 * {@linkplain #derived derived} from them is worked out once for the whole fleet.
 */
public final class Content {
  private static final int DIGEST_BYTES = 16;
  private static final Object[] NOTHING = {};

  private final Value tree;
  private final String digest;

  /** Functions and their results by turns. A race may lose one, which is then worked out again. */
  private volatile Object[] derived = NOTHING;

  private Content(Value tree, String digest) {
    this.tree = tree;
    this.digest = digest;
  }

  /** The tree is the resource's own message: no {@code "@type"}, version, time or host health. */
  public static Content of(Value tree) {
    return new Content(tree, digestOf(Rendering.forDigest(tree)));
  }

  /** Contents from a snapshot, under the digest that they had where it was taken. */
  public static Content restored(Value tree, String digest) {
    return new Content(tree, digest);
  }

  /** A short, collision-resistant name for any text. */
  public static String digestOf(String text) {
    try {
      byte[] hash =
          MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
      return HexFormat.of().formatHex(hash, 0, DIGEST_BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }

  public Value tree() {
    return tree;
  }

  public String digest() {
    return digest;
  }

  /** Memoises a pure function of the tree. The function is the key, so keep it in a constant. */
  @SuppressWarnings("unchecked") // Each function's result is stored under that function.
  public <T> T derived(Function<Value, T> derivation) {
    Object[] known = derived;
    for (int i = 0; i < known.length; i += 2) {
      if (known[i] == derivation) {
        return (T) known[i + 1];
      }
    }
    T result = derivation.apply(tree);
    known = derived;
    Object[] more = Arrays.copyOf(known, known.length + 2);
    more[known.length] = derivation;
    more[known.length + 1] = result;
    derived = more;
    return result;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Content that && digest.equals(that.digest);
  }

  @Override
  public int hashCode() {
    return digest.hashCode();
  }

  @Override
  public String toString() {
    return tree.toString();
  }
}
