package dev.afterack.samples.testbed;

import dev.afterack.controlplane.ClientStatus;
import io.envoyproxy.controlplane.cache.NodeGroup;
import io.envoyproxy.controlplane.cache.SimpleCache;
import io.envoyproxy.envoy.config.core.v3.Node;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A java-control-plane server with ADS and CSDS on one port. */
public final class ControlPlane implements AutoCloseable {
  private static final NodeGroup<String> BY_ID = Node::getId;

  private final Object lock = new Object();
  private final Address address;
  private final Map<String, Xds> nodes = new HashMap<>();

  /** Holds what is intended, for CSDS to read. Nothing is served from it. */
  private final SimpleCache<String, IntendedSnapshot> intended = new SimpleCache<>(BY_ID) {};

  private @Nullable Server server;

  ControlPlane(Address address) {
    this.address = address;
  }

  public Address address() {
    return address;
  }

  /** What is served to the node with this id. */
  public Xds node(String id) {
    synchronized (lock) {
      return nodes.computeIfAbsent(
          id, unused -> new Xds(lock, xds -> intended.setSnapshot(id, new IntendedSnapshot(xds))));
    }
  }

  /** Listens, on the same port each time. It keeps its resources, and forgets its streams. */
  public synchronized void start() {
    ClientStatus status = ClientStatus.builder(intended, BY_ID).build();
    try {
      server =
          NettyServerBuilder.forAddress(address.socketAddress())
              .addService(new AdsService(lock, this::node, status.callbacks()))
              .addService(status.service())
              .permitKeepAliveTime(1, TimeUnit.MILLISECONDS)
              .permitKeepAliveWithoutCalls(true)
              .build()
              .start();
    } catch (IOException e) {
      throw new TestBedException("the control plane cannot listen on " + address, e);
    }
  }

  public synchronized void stop() {
    if (server == null) {
      return;
    }
    try {
      server.shutdownNow().awaitTermination(Await.LIMIT.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    server = null;
  }

  public void restart() {
    stop();
    start();
  }

  @Override
  public void close() {
    stop();
  }
}
