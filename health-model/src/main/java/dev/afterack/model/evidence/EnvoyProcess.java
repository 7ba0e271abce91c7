package dev.afterack.model.evidence;

import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What stays the same for the life of one Envoy process.
 *
 * @param version such as {@code 1.40.0}; empty if unknown
 * @param startedAt the bootstrap's {@code last_updated}, on Envoy's clock; it names the process
 * @param concurrency the number of workers; 0 if unknown
 * @param bootstrap redacted, without the node's list of extensions; null if unreadable
 * @param grpcLibrary of a proxyless gRPC application, such as {@code gRPC Java 1.85.1}; else null
 */
public record EnvoyProcess(
    String nodeId,
    String nodeCluster,
    String version,
    Instant startedAt,
    int concurrency,
    @Nullable Duration drainTime,
    int restartEpoch,
    @Nullable Content bootstrap,
    @Nullable String grpcLibrary) {

  private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,4}).*");

  /** An Envoy. */
  public EnvoyProcess(
      String nodeId,
      String nodeCluster,
      String version,
      Instant startedAt,
      int concurrency,
      @Nullable Duration drainTime,
      int restartEpoch,
      @Nullable Content bootstrap) {
    this(
        nodeId,
        nodeCluster,
        version,
        startedAt,
        concurrency,
        drainTime,
        restartEpoch,
        bootstrap,
        null);
  }

  /** False where the version is unknown. */
  public boolean isAtLeast(int major, int minor) {
    Matcher parts = VERSION.matcher(version);
    if (!parts.matches()) {
      return false;
    }
    int ownMajor = Integer.parseInt(parts.group(1));
    return ownMajor > major || (ownMajor == major && Integer.parseInt(parts.group(2)) >= minor);
  }

  public Value bootstrapTree() {
    return bootstrap == null ? Value.ABSENT : bootstrap.tree();
  }
}
