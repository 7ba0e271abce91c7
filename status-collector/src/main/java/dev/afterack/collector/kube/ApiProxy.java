package dev.afterack.collector.kube;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.fabric8.kubernetes.client.utils.IpAddressMatcher;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the proxy in front of the API server as kubectl does. fabric8 ignores an {@code http://}
 * proxy for an {@code https://} server, and fails on a {@code *} in {@code NO_PROXY}.
 */
final class ApiProxy {
  private static final String ALWAYS_DIRECT = "localhost,127.0.0.0/8,::1/128,";
  private static final Map<String, Integer> DEFAULT_PORTS = Map.of("http", 80, "socks5", 1080);

  private ApiProxy() {}

  /**
   * A URL with its port; null for a direct connection.
   *
   * @param configured the kubeconfig's {@code proxy-url}
   */
  static @Nullable String of(
      String server, @Nullable String configured, Map<String, String> environment) {
    if (!Strings.isNullOrEmpty(configured)) {
      return withPort("proxy-url", configured);
    }
    String proxy = variable(environment, "HTTPS_PROXY");
    if (proxy.isEmpty() || server.startsWith("http://")) {
      return null;
    }
    HostAndPort target =
        HostAndPort.fromString(Ascii.toLowerCase(server).replaceAll("^\\w+://([^/]*@)?|/.*", ""))
            .withDefaultPort(443);
    boolean direct =
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToStream(Ascii.toLowerCase(ALWAYS_DIRECT + variable(environment, "NO_PROXY")))
            .anyMatch(entry -> covers(entry, target));
    return direct ? null : withPort("HTTPS_PROXY", proxy);
  }

  private static boolean covers(String entry, HostAndPort target) {
    if (entry.contains("/")) {
      try {
        // The matcher would look a name up.
        return InetAddresses.isInetAddress(target.getHost())
            && InetAddresses.isInetAddress(entry.substring(0, entry.indexOf('/')))
            && new IpAddressMatcher(entry).matches(target.getHost());
      } catch (IllegalArgumentException e) {
        return false;
      }
    }
    String domain = entry.replaceFirst("^\\*\\.", ".");
    String suffix = domain.startsWith(".") ? domain : "." + domain;
    return entry.equals("*")
        || Stream.of(target.getHost(), target.toString())
            .anyMatch(name -> name.equals(domain) || name.endsWith(suffix));
  }

  private static String withPort(String key, String proxy) {
    try {
      URI url = new URI(proxy.contains("://") ? proxy : "http://" + proxy);
      Integer defaultPort = DEFAULT_PORTS.get(Ascii.toLowerCase(url.getScheme()));
      if (defaultPort != null && url.getHost() != null) {
        return url.getScheme()
            + "://"
            + url.getRawAuthority()
            + (url.getPort() < 0 ? ":" + defaultPort : "");
      }
    } catch (URISyntaxException e) {
      // Its message quotes the URL, password and all.
    }
    throw new KubeException(key + ": unusable (expected: an http:// or socks5:// URL)");
  }

  private static String variable(Map<String, String> environment, String name) {
    String value = environment.getOrDefault(name, "");
    return value.isEmpty() ? environment.getOrDefault(Ascii.toLowerCase(name), "") : value;
  }
}
