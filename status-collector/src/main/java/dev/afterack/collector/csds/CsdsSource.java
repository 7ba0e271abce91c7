package dev.afterack.collector.csds;

import dev.afterack.collector.credentials.Credentials;
import dev.afterack.collector.targets.AdminAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A control plane's CSDS service, and how to ask it.
 *
 * @param name what it is listed as; its address, unless two sources share that
 * @param everyAddress whether each address of the host name is a replica with nodes of its own
 * @param google null unless Google credentials are sent
 * @param nodes which nodes to ask for; empty for all
 * @param clientId the node id that Afterack gives as its own; empty for none
 */
public record CsdsSource(
    String name,
    AdminAddress address,
    boolean everyAddress,
    Credentials credentials,
    @Nullable Google google,
    List<Nodes> nodes,
    String clientId,
    int maxAnswerBytes) {
  public static final int DEFAULT_MAX_ANSWER_BYTES = 256 << 20;

  /**
   * Google credentials.
   *
   * @param credentialsFile null for the application default ones
   * @param quotaProject null to leave it to the credentials
   */
  public record Google(@Nullable Path credentialsFile, @Nullable String quotaProject) {}

  /** Nodes that meet all of this. An empty text asks for nothing. */
  public record Nodes(String id, String idPrefix, String idRegex, Map<String, String> metadata) {}

  /**
   * All nodes, in plaintext.
   *
   * @throws IllegalArgumentException with the value and what was expected
   */
  public static CsdsSource at(String hostPort) {
    AdminAddress address = AdminAddress.parseHostAndPort(hostPort);
    return new CsdsSource(
        address.toString(),
        address,
        false,
        Credentials.NONE,
        null,
        List.of(),
        "",
        DEFAULT_MAX_ANSWER_BYTES);
  }

  @Override
  public String toString() {
    return name;
  }
}
