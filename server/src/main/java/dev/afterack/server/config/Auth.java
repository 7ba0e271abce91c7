package dev.afterack.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Who may ask. */
public final class Auth {
  /** Nothing was said, which is allowed on loopback only. */
  public static final Auth UNSET = new Auth(null);

  /** Anyone who can connect, by the user's explicit choice. */
  public static final Auth NONE = new Auth(null);

  private final byte @Nullable [] token;

  private Auth(byte @Nullable [] token) {
    this.token = token;
  }

  public static Auth bearer(String token) {
    return new Auth(token.getBytes(UTF_8));
  }

  @SuppressWarnings("ReferenceEquality") // The two constants differ in nothing else.
  public boolean isUnset() {
    return this == UNSET;
  }

  public boolean isSameAs(Auth other) {
    return isUnset() == other.isUnset() && Arrays.equals(token, other.token);
  }

  /** Whether a caller who offers this token, or none, may see everything. */
  public boolean admits(@Nullable String offered) {
    return token == null
        || (offered != null && MessageDigest.isEqual(offered.getBytes(UTF_8), token));
  }
}
