package dev.afterack.collector.probe;

import com.google.common.net.InetAddresses;
import dev.afterack.collector.targets.AdminAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.Optional;

/**
 * Where a probe may go. The host is the admin target's, which the user gave, or an address of this
 * machine if the admin API is on it too. A proxy's config can therefore aim no probe at a third
 * host.
 */
final class ProbeAddresses {
  private ProbeAddresses() {}

  /** Empty if the listener's address is not known to be the proxy's own machine. */
  static Optional<InetAddress> of(AdminAddress admin, String boundTo) throws IOException {
    // Envoy's admin API has neither TLS nor a prefix, so that host is a gateway's.
    if (admin.tls() || !admin.prefix().isEmpty() || !InetAddresses.isInetAddress(boundTo)) {
      return Optional.empty();
    }
    if (admin.tunnel() != null) {
      return Optional.empty();
    }
    InetAddress bound = InetAddresses.forString(boundTo);
    InetAddress host =
        admin.socketPath() != null
            ? InetAddress.getLoopbackAddress()
            : InetAddress.getByName(admin.host());
    if (bound.isAnyLocalAddress()
        && host.isLoopbackAddress()
        && bound.getClass() != host.getClass()) {
      return Optional.of(InetAddresses.forString(boundTo.contains(":") ? "::1" : "127.0.0.1"));
    }
    if (bound.isAnyLocalAddress() || bound.equals(host)) {
      return Optional.of(host);
    }
    return isThisMachine(host) && isThisMachine(bound) ? Optional.of(bound) : Optional.empty();
  }

  private static boolean isThisMachine(InetAddress address) throws IOException {
    return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
  }
}
