package dev.afterack.server.http;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hashing;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Stops an address that guesses tokens. Many callers can share an address, so one that repeats an
 * outdated token is not guessing, and a token that the address has used before keeps working.
 * Thread-safe.
 */
final class TokenGuesses {
  static final int MAX_GUESSES = 20;
  static final Duration WINDOW = Duration.ofMinutes(1);
  private static final int MAX_REMEMBERED = 10_000;

  private record Use(String address, @Nullable String tokenName) {}

  private final Cache<String, Set<Long>> wrongByAddress;
  private final Cache<Use, Boolean> accepted =
      CacheBuilder.newBuilder().maximumSize(MAX_REMEMBERED).build();

  TokenGuesses(Ticker ticker) {
    wrongByAddress =
        CacheBuilder.newBuilder()
            .ticker(ticker)
            .expireAfterWrite(WINDOW)
            .maximumSize(MAX_REMEMBERED)
            .build();
  }

  /** Whether a right token counts. If all did, a guess would still show that it is right. */
  boolean admits(String address, @Nullable String tokenName) {
    Use use = new Use(address, tokenName);
    if (accepted.getIfPresent(use) != null) {
      return true;
    }
    boolean admitted = !isStopped(address);
    if (admitted) {
      accepted.put(use, true);
    }
    return admitted;
  }

  void wrong(String address, String token) {
    Set<Long> wrong = wrongByAddress.getIfPresent(address);
    if (wrong == null) {
      wrong = ConcurrentHashMap.newKeySet();
      wrongByAddress.put(address, wrong);
    }
    if (wrong.size() < MAX_GUESSES) {
      wrong.add(Hashing.sipHash24().hashUnencodedChars(token).asLong());
    }
  }

  boolean isStopped(String address) {
    Set<Long> wrong = wrongByAddress.getIfPresent(address);
    return wrong != null && wrong.size() >= MAX_GUESSES;
  }
}
