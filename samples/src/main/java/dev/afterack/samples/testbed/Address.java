package dev.afterack.samples.testbed;

import java.net.InetSocketAddress;

/** A TCP port on loopback. */
public record Address(String host, int port) {
  public InetSocketAddress socketAddress() {
    return new InetSocketAddress(host, port);
  }

  /** As an {@code envoy.config.core.v3.Address}, on one line of YAML. */
  public String yaml() {
    return "{socket_address: {address: %s, port_value: %d}}".formatted(host, port);
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
