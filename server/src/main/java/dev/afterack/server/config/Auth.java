package dev.afterack.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.afterack.collector.credentials.HeaderSecret;
import dev.afterack.collector.targets.HostPattern;
import dev.afterack.model.Word;
import java.security.MessageDigest;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who may ask, and what each may do.
 *
 * @param proxy null unless a trusted proxy signs users in
 * @param allowedHosts the public names of this server; null for any
 */
public record Auth(
    Mode mode,
    List<Token> tokens,
    @Nullable TrustedProxy proxy,
    OpenGates openGates,
    @Nullable List<HostPattern> allowedHosts) {
  /** Nothing was said, which is allowed on loopback only. */
  public static final Auth UNSET = new Auth(Mode.UNSET, List.of(), null, OpenGates.NONE, List.of());

  /** Anyone who can connect, by the user's explicit choice. */
  public static final Auth NONE = new Auth(Mode.NONE, List.of(), null, OpenGates.NONE, List.of());

  /** Whether callers must say who they are. */
  public enum Mode {
    UNSET,
    NONE,
    REQUIRED
  }

  /** Each may do all that the one before it may. */
  public enum Role implements Word {
    READ,
    SILENCE,
    ADMIN;

    public boolean includes(Role other) {
      return compareTo(other) >= 0;
    }
  }

  /** A bearer token. Its name is null for the one in {@code auth.tokenFile}. */
  public record Token(@Nullable String name, Role role, HeaderSecret secret) {}

  /**
   * The gates that tell anyone whether they pass, beside readiness.
   *
   * @param parameters those of {@link #GUARDED} that anyone may give them
   */
  public record OpenGates(Set<String> gates, Set<String> parameters) {
    /** The first two would spell out the config, guess by guess. The last causes polls. */
    public static final List<String> GUARDED = List.of("contains", "absent", "wait");

    static final OpenGates NONE = new OpenGates(Set.of(), Set.of());
  }

  public static Auth bearer(String token) {
    List<Token> tokens = List.of(new Token(null, Role.ADMIN, HeaderSecret.of(token)));
    return new Auth(Mode.REQUIRED, tokens, null, OpenGates.NONE, List.of());
  }

  public boolean isUnset() {
    return mode == Mode.UNSET;
  }

  /** Whether the settings are equal, and their token files were read with the same contents. */
  public boolean isSameAs(Auth other) {
    return equals(other) && secrets().equals(other.secrets());
  }

  /**
   * The token that was offered; the weakest, if several are alike. The time taken depends only on
   * the offer's length. Removing or emptying a token's file revokes it.
   */
  public Optional<Token> token(String offered) {
    byte[] bytes = offered.getBytes(UTF_8);
    return tokens.stream()
        .filter(token -> !token.secret().isBroken())
        .filter(token -> MessageDigest.isEqual(bytes, token.secret().reveal().getBytes(UTF_8)))
        .min(Comparator.comparing(Token::role));
  }

  Auth withAllowedHosts(@Nullable List<HostPattern> hosts) {
    return new Auth(mode, tokens, proxy, openGates, hosts);
  }

  private List<String> secrets() {
    return tokens.stream().map(token -> token.secret().reveal()).toList();
  }
}
