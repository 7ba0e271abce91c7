package dev.afterack.collector.istiod;

import dev.afterack.model.ResourceType;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;

/** Chooses whom the next dump of the budget is spent on. */
final class DumpQueue {
  /** Every so many dumps, urgency is set aside, so that suspects cannot starve the others. */
  private static final int FAIR_TURN = 4;

  /** A change that istiod failed to push moves no nonce, and shows only in a new dump. */
  private static final int REFRESH_INTERVALS = 10;

  private record Candidate(ProxyRecord proxy, Interest interest, boolean lacksConfig) {}

  private static final Comparator<Candidate> LONGEST_WAITING =
      Comparator.comparing((Candidate candidate) -> candidate.proxy().triedAt())
          .thenComparing(Candidate::interest)
          .thenComparing(candidate -> candidate.proxy().name);
  private static final Comparator<Candidate> MOST_URGENT =
      Comparator.comparing(Candidate::interest)
          .thenComparing(candidate -> !candidate.lacksConfig())
          .thenComparing(LONGEST_WAITING);

  private final Duration interval;
  private final Function<String, Interest> interests;
  private int spent;

  DumpQueue(Duration interval, Function<String, Interest> interests) {
    this.interval = interval;
    this.interests = interests;
  }

  Optional<ProxyRecord> peek(Collection<ProxyRecord> proxies, Instant now) {
    return proxies.stream()
        .map(proxy -> new Candidate(proxy, interest(proxy), lacksConfig(proxy)))
        .filter(candidate -> isDue(candidate, now))
        .min((spent + 1) % FAIR_TURN == 0 ? LONGEST_WAITING : MOST_URGENT)
        .map(Candidate::proxy);
  }

  void spend() {
    spent = (spent + 1) % FAIR_TURN;
  }

  Interest interest(ProxyRecord proxy) {
    Interest told = interests.apply(proxy.name);
    return told == Interest.POLLED && proxy.isRefusing() ? Interest.SUSPECT : told;
  }

  /** Endpoints alone are pushed all the time, and can wait. */
  private static boolean lacksConfig(ProxyRecord proxy) {
    return proxy.outdated().stream().anyMatch(type -> type != ResourceType.ENDPOINTS);
  }

  private boolean isDue(Candidate candidate, Instant now) {
    ProxyRecord proxy = candidate.proxy();
    if (candidate.interest() == Interest.NONE || proxy.unconfirmed() != null) {
      return false;
    }
    Duration rested = Duration.between(proxy.triedAt(), now).abs();
    if (proxy.outdated().isEmpty()) {
      return rested.compareTo(interval.multipliedBy(REFRESH_INTERVALS)) >= 0;
    }
    boolean pressing = candidate.interest() == Interest.AWAITED || candidate.lacksConfig();
    return (pressing && !proxy.hasTrouble()) || rested.compareTo(interval) >= 0;
  }
}
