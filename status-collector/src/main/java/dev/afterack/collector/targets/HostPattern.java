package dev.afterack.collector.targets;

import com.google.common.net.InetAddresses;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Some hosts: a name, {@code *.domain}, an IP address or a CIDR range. Nothing is looked up. */
public record HostPattern(String text) {
  private static final String FORMS = "a host name, *.DOMAIN, an IP address or a CIDR range";
  private static final Pattern NAME = Pattern.compile("(\\*\\.)?(?![\\d.]+$)[\\w-]+(\\.[\\w-]+)*");
  private static final Pattern RANGE = Pattern.compile("([^/]+)(?:/(\\d{1,3}))?");

  /** Throws {@link IllegalArgumentException} with the value and what was expected. */
  public HostPattern {
    text = normal(text);
    if (!NAME.matcher(text).matches() && range(text) == null) {
      throw new IllegalArgumentException(Echo.of(text) + " (expected: " + FORMS + ")");
    }
  }

  public boolean isRange() {
    return range(text) != null;
  }

  /** A name never matches a range, nor an IP address a name. */
  public boolean matches(String host) {
    String given = normal(host).replaceFirst("%.*", "");
    IpSubnetFilterRule range = range(text);
    if (InetAddresses.isInetAddress(given)) {
      InetAddress address = InetAddresses.forString(given);
      return range != null
          && address.getClass() == base(text).getClass()
          && range.matches(new InetSocketAddress(address, 0));
    }
    return text.startsWith("*.") ? given.endsWith(text.substring(1)) : given.equals(text);
  }

  private static String normal(String host) {
    return host.strip().toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]|\\.$", "");
  }

  private static InetAddress base(String range) {
    return InetAddresses.forString(range.replaceFirst("/.*", ""));
  }

  private static @Nullable IpSubnetFilterRule range(String text) {
    Matcher parts = RANGE.matcher(text);
    if (!parts.matches() || !InetAddresses.isInetAddress(parts.group(1))) {
      return null;
    }
    int width = base(text).getAddress().length * Byte.SIZE;
    int bits = parts.group(2) == null ? width : Integer.parseInt(parts.group(2));
    return bits > width ? null : new IpSubnetFilterRule(base(text), bits, IpFilterRuleType.ACCEPT);
  }
}
