package dev.afterack.alerts.receivers;

import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows {@code HTTPS_PROXY} and {@code NO_PROXY}. Loopback and plain HTTP are reached directly.
 */
final class ProxyChoice {
  private final String proxy;
  private final List<String> exceptions;

  ProxyChoice(Map<String, String> environment) {
    proxy = variable(environment, "HTTPS_PROXY");
    exceptions =
        List.of(
            (variable(environment, "NO_PROXY") + ",localhost,127.0.0.0/8,::1")
                .toLowerCase(Locale.ROOT)
                .split("[,\\s]+"));
  }

  private static String variable(Map<String, String> environment, String name) {
    String value = environment.getOrDefault(name, "");
    return (value.isBlank() ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "") : value)
        .strip();
  }

  static Url parse(String key, Secret source) {
    String text = source.read(key);
    Url url = Url.parse(key, source, text.contains("://") ? text : "http://" + text);
    if (url.tls()) {
      throw source.invalid(key, "an https URL", "a proxy that is reached by http://");
    }
    return url;
  }

  @Nullable Url forUrl(Url url) {
    String host = url.host().toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]", "");
    boolean direct =
        proxy.isEmpty()
            || !url.tls()
            || exceptions.stream().anyMatch(entry -> covers(entry, host, url.port()));
    return direct ? null : parse("HTTPS_PROXY", Secret.of(proxy));
  }

  private static boolean covers(String entry, String host, int port) {
    if (entry.contains("/")) {
      return inSubnet(entry, host);
    }
    String domain = entry.replaceFirst("^\\*?\\.", "");
    return entry.equals("*")
        || Stream.of(host, host + ":" + port)
            .anyMatch(name -> name.equals(domain) || name.endsWith("." + domain));
  }

  private static boolean inSubnet(String subnet, String host) {
    String[] parts = subnet.split("/", 2);
    InetAddress network = NetUtil.createInetAddressFromIpAddressString(parts[0]);
    InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
    try {
      return network != null
          && address != null
          && new IpSubnetFilterRule(network, Integer.parseInt(parts[1]), IpFilterRuleType.ACCEPT)
              .matches(new InetSocketAddress(address, 0));
    } catch (IllegalArgumentException e) {
      // Other programs share the variable, and pass over what they cannot read too.
      return false;
    }
  }
}
