package dev.afterack.controlplane;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Message;
import io.envoyproxy.controlplane.cache.ConfigWatcher;
import io.envoyproxy.controlplane.cache.NodeGroup;
import io.envoyproxy.controlplane.cache.SnapshotCache;
import io.envoyproxy.controlplane.server.DiscoveryServerCallbacks;
import io.grpc.BindableService;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/**
 * Follows the streams of a java-control-plane server and reports on them over CSDS.
 *
 * <pre>{@code
 * ClientStatus status = ClientStatus.builder(cache, nodeGroup).build();
 * V3DiscoveryServer xds = new V3DiscoveryServer(status.callbacks(), status.configWatcher());
 * serverBuilder.addService(xds.getAggregatedDiscoveryServiceImpl()).addService(status.service());
 * }</pre>
 *
 * <p>It is thread-safe, starts no thread and needs no closing.
 */
public final class ClientStatus {
  private final OpenStreams streams = new OpenStreams();
  private final ContentsPool pool;
  private final Intent.Source intents;
  private final ConfigWatcher configWatcher;
  private final BindableService service;

  private ClientStatus(Builder builder) {
    pool = new ContentsPool(new MessageTypes(builder.messageTypes));
    intents = builder.intents;
    configWatcher =
        builder.holdRejected ? new HoldingWatcher(builder.watcher, streams) : builder.watcher;
    CsdsService csds = new CsdsService(new NodeReports(streams, intents, pool));
    service = () -> io.grpc.ServerInterceptors.intercept(csds, new KnownContents.Offer());
  }

  /**
   * Reports what {@code cache} holds for each node as intended, whether or not it was sent.
   *
   * @param nodeGroup the one that the cache was made with, which a cache does not reveal
   */
  public static <T> Builder builder(SnapshotCache<T, ?> cache, NodeGroup<T> nodeGroup) {
    requireNonNull(cache, "cache");
    requireNonNull(nodeGroup, "nodeGroup");
    return new Builder(cache, Intent.inSnapshots(cache, nodeGroup));
  }

  /** For a watcher that is not a snapshot cache: reports what was last sent as intended. */
  public static Builder builder(ConfigWatcher watcher) {
    requireNonNull(watcher, "watcher");
    if (watcher instanceof SnapshotCache) {
      throw new IllegalArgumentException(
          "watcher: "
              + watcher.getClass().getName()
              + " is a SnapshotCache (expected: builder(cache, nodeGroup), so that unsent"
              + " contents can be reported)");
    }
    return new Builder(watcher, (node, subscription) -> null);
  }

  /** Callbacks for one discovery server. Servers number their streams, so call it once for each. */
  public DiscoveryServerCallbacks callbacks() {
    return new RecordingCallbacks(streams, intents, pool, Clock.systemUTC());
  }

  /** The watcher to give to the discovery server in place of the cache. */
  public ConfigWatcher configWatcher() {
    return configWatcher;
  }

  /** The CSDS service, for any gRPC server. It authenticates nobody. */
  public BindableService service() {
    return service;
  }

  /** The options of a {@link ClientStatus}. */
  public static final class Builder {
    private final ConfigWatcher watcher;
    private final Intent.Source intents;
    private final List<Message> messageTypes = new ArrayList<>();
    private boolean holdRejected;

    private Builder(ConfigWatcher watcher, Intent.Source intents) {
      this.watcher = watcher;
      this.intents = intents;
    }

    /**
     * Stops answering a NACK with the same response again. A new version or a changed subscription
     * still goes out at once. Off by default.
     */
    public Builder holdRejected(boolean holdRejected) {
      this.holdRejected = holdRejected;
      return this;
    }

    /**
     * Names a message type of your own extensions, so that its sensitive fields are redacted inside
     * an {@code Any}. Envoy's types need no naming.
     */
    public Builder addMessageType(Message defaultInstance) {
      messageTypes.add(requireNonNull(defaultInstance, "defaultInstance"));
      return this;
    }

    public ClientStatus build() {
      return new ClientStatus(this);
    }
  }
}
