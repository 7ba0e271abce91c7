package dev.afterack.server.config;

import dev.afterack.collector.targets.HostPattern;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A reverse proxy that signs users in, and names them in a header.
 *
 * @param peers the addresses from which the headers are believed
 * @param silencingUsers may hold {@code *} for all
 * @param signOutUrl where the dashboard sends a user who signs out
 */
public record TrustedProxy(
    List<HostPattern> peers,
    String userHeader,
    @Nullable String groupsHeader,
    Set<String> silencingUsers,
    Set<String> silencingGroups,
    @Nullable String signOutUrl) {

  public boolean isAt(String peerAddress) {
    return peers.stream().anyMatch(range -> range.matches(peerAddress));
  }

  public Auth.Role roleOf(String user, List<String> groups) {
    boolean silences =
        silencingUsers.contains("*")
            || silencingUsers.contains(user)
            || groups.stream().anyMatch(silencingGroups::contains);
    return silences ? Auth.Role.SILENCE : Auth.Role.READ;
  }
}
