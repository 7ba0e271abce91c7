package dev.afterack.server.config;

import dev.afterack.collector.credentials.Credentials;
import dev.afterack.collector.targets.AdminAccess;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.collector.targets.HostPattern;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The {@code adminAccess} list, and the credentials of single targets under {@code admin}. */
final class AdminAccessSection {
  private AdminAccessSection() {}

  static AdminAccess read(ConfigNode admin, ConfigNode rules) {
    Map<AdminAddress, Credentials> own = new HashMap<>();
    for (ConfigNode item : admin.items()) {
      if (CredentialsSection.isIn(item)) {
        AdminAddress address = item.get("address").required("an address", AdminAddress::parse);
        if (own.put(address, CredentialsSection.read(item)) != null) {
          throw item.error(address + " has credentials twice (expected: each address once)");
        }
      }
    }
    List<AdminAccess.Rule> read = new ArrayList<>();
    for (ConfigNode item : rules.items()) {
      if (read.stream().anyMatch(rule -> rule.hosts().isEmpty())) {
        throw item.error("never used (expected: the entry without hosts last)");
      }
      item.secret().withKeys(CredentialsSection.keysAnd("hosts"));
      read.add(new AdminAccess.Rule(hosts(item), CredentialsSection.read(item)));
    }
    return new AdminAccess(Map.copyOf(own), List.copyOf(read));
  }

  /** An empty list is refused: it would send the credentials to every target. */
  private static List<HostPattern> hosts(ConfigNode item) {
    ConfigNode hosts = item.get("hosts");
    if (item.entries().containsKey("hosts") && hosts.items().isEmpty()) {
      throw hosts.error("none (expected: some, or no such key for all targets)");
    }
    return hosts.items().stream().map(host -> host.required("a host", HostPattern::new)).toList();
  }
}
