package dev.afterack.collector.targets;

import dev.afterack.collector.credentials.Credentials;
import java.util.List;
import java.util.Map;

/**
 * Which credentials go to which admin API. A target gets one set, never a blend of two.
 *
 * @param own for single targets; they come before the rules
 * @param rules the first that matches counts
 */
public record AdminAccess(Map<AdminAddress, Credentials> own, List<Rule> rules) {
  public static final AdminAccess NONE = new AdminAccess(Map.of(), List.of());

  /** Without hosts it matches every target, Unix sockets too. */
  public record Rule(List<HostPattern> hosts, Credentials credentials) {
    boolean matches(AdminAddress address) {
      return hosts.isEmpty()
          || (address.socketPath() == null
              && hosts.stream().anyMatch(pattern -> pattern.matches(address.host())));
    }
  }

  public Credentials of(AdminAddress address) {
    Credentials credentials = own.get(address);
    return credentials != null
        ? credentials
        : rules.stream()
            .filter(rule -> rule.matches(address))
            .map(Rule::credentials)
            .findFirst()
            .orElse(Credentials.NONE);
  }
}
