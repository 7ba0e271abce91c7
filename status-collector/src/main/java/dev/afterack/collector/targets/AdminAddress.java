package dev.afterack.collector.targets;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where an Envoy's admin API answers. Two spellings of one place are equal. */
public final class AdminAddress {
  private static final String FORMS = "HOST:PORT, [IPV6]:PORT, an http(s) URL or unix:PATH";
  private static final String UNIX = "unix:";

  /** Before an address, and not as a host name before a port. */
  private static final Pattern GRPC = Pattern.compile("(?is)grpc(s)?:(?://)?(?!\\d*(?:/|$))(.*)");

  private static final int HTTP_PORT = 80;
  private static final int HTTPS_PORT = 443;
  private static final int MAX_PORT = 65535;
  private static final int MAX_LENGTH = 2048;

  private static final Pattern URL =
      Pattern.compile(
          "(?:(?<scheme>(?i:https?))://)?"
              + "(?:\\[(?<v6>[0-9A-Fa-f.]*:[0-9A-Fa-f:.]*)(?<zone>%[\\w.-]+)?]|(?<host>\\w[\\w.-]*))"
              + "(?::(?<port>[^/:]*))?(?<path>/.*)?");
  private static final Pattern PATH = Pattern.compile("[\\w/.~%!$&'()*+,;=:@-]*");
  private static final Pattern BAD_ESCAPE = Pattern.compile("%(?![0-9A-Fa-f]{2})");
  private static final Pattern USER_INFO = Pattern.compile("^(?:\\w+://)?+[^/]*@");

  private final String host;
  private final int port;
  private final boolean tls;
  private final String prefix;
  private final @Nullable String socketPath;
  private final @Nullable String name;
  private final @Nullable Tunnel tunnel;
  private final boolean grpc;

  private AdminAddress(
      String host, int port, boolean tls, String prefix, @Nullable String socketPath) {
    this.host = host;
    this.port = port;
    this.tls = tls;
    this.prefix = prefix;
    this.socketPath = socketPath;
    this.name = null;
    this.tunnel = null;
    this.grpc = false;
  }

  private AdminAddress(
      AdminAddress place, @Nullable String name, @Nullable Tunnel tunnel, boolean grpc) {
    this.host = place.host;
    this.port = place.port;
    this.tls = place.tls;
    this.prefix = place.prefix;
    this.socketPath = place.socketPath;
    this.name = name;
    this.tunnel = tunnel;
    this.grpc = grpc;
  }

  /**
   * The same place as a target of its own, such as a pod, whose IP address the next pod may get.
   * The name alone then decides equality, and stands for the address in messages and the store.
   */
  public AdminAddress named(String name) {
    return new AdminAddress(this, name, tunnel, grpc);
  }

  /** The same target, reached through a tunnel. The host is then never dialled or probed. */
  public AdminAddress through(Tunnel tunnel) {
    return new AdminAddress(this, name, tunnel, grpc);
  }

  /** The same place as a proxyless gRPC application, which serves CSDS there. */
  public AdminAddress asGrpc() {
    return new AdminAddress(this, name, tunnel, true);
  }

  public boolean grpc() {
    return grpc;
  }

  public @Nullable Tunnel tunnel() {
    return tunnel;
  }

  public Turns turns() {
    return tunnel == null ? Turns.FREE : tunnel.turns();
  }

  /**
   * Reads {@code host:port}, {@code [v6]:port}, an http(s) URL with a path prefix, {@code
   * unix:PATH}, or a gRPC application's {@code grpc:host:port}, which is {@code grpcs:} over TLS.
   *
   * @throws IllegalArgumentException with the value, less any password, and what was expected
   */
  public static AdminAddress parse(String text) {
    return parse(text, false);
  }

  static AdminAddress parse(String text, boolean tlsByDefault) {
    String value = CharMatcher.whitespace().trimFrom(text);
    if (value.length() > MAX_LENGTH) {
      throw bad(value, "at most " + MAX_LENGTH + " characters");
    }
    if (value.regionMatches(true, 0, UNIX, 0, UNIX.length())) {
      return unixSocket(value);
    }
    Matcher application = GRPC.matcher(value);
    if (application.matches()) {
      AdminAddress place = parseHostAndPort(application.group(2));
      return new AdminAddress(
              place.host, place.port, tlsByDefault || application.group(1) != null, "", null)
          .asGrpc();
    }
    if (USER_INFO.matcher(value).find()) {
      throw bad(value, "an address without a user name or password");
    }
    if (value.contains("?") || value.contains("#")) {
      throw bad(value, "an address without a query or fragment");
    }
    Matcher url = URL.matcher(value);
    if (!url.matches() || (url.group("scheme") == null && value.contains("://"))) {
      throw bad(value, FORMS);
    }
    String scheme = url.group("scheme");
    boolean tls = scheme == null ? tlsByDefault : scheme.equalsIgnoreCase("https");
    return new AdminAddress(hostIn(url), portIn(url, tls), tls, prefixIn(url), null);
  }

  /**
   * Reads only {@code host:port} and {@code [v6]:port}.
   *
   * @throws IllegalArgumentException with the value, less any password, and what was expected
   */
  public static AdminAddress parseHostAndPort(String text) {
    String value = CharMatcher.whitespace().trimFrom(text);
    Matcher url = URL.matcher(value);
    boolean bare =
        value.length() <= MAX_LENGTH
            && url.matches()
            && url.group("scheme") == null
            && url.group("port") != null
            && url.group("path") == null;
    if (!bare) {
      throw bad(value, "HOST:PORT, such as localhost:18000");
    }
    return new AdminAddress(hostIn(url), portIn(url, false), false, "", null);
  }

  private static AdminAddress unixSocket(String value) {
    String path = value.substring(UNIX.length()).replaceFirst("^//+", "/");
    if (path.isEmpty() || path.endsWith("/") || CharMatcher.javaIsoControl().matchesAnyOf(path)) {
      throw bad(value, "unix: and the path of a socket file");
    }
    if (path.startsWith("@")) {
      throw new IllegalArgumentException(
          UNIX
              + "@"
              + Echo.of(path.substring(1))
              + " (expected: a socket file, not an abstract socket)");
    }
    return new AdminAddress("localhost", HTTP_PORT, false, "", path);
  }

  private static String hostIn(Matcher url) {
    String v6 = url.group("v6");
    if (v6 != null) {
      if (!InetAddresses.isInetAddress(v6)) {
        throw bad(url.group(), "an IPv6 address between the brackets");
      }
      InetAddress address = InetAddresses.forString(v6);
      String zone = url.group("zone");
      return InetAddresses.toAddrString(address) + (zone == null ? "" : zone);
    }
    String host = url.group("host").toLowerCase(Locale.ROOT);
    boolean numeric = CharMatcher.anyOf("0123456789.").matchesAllOf(host);
    if (host.contains("..") || (numeric && !InetAddresses.isInetAddress(host))) {
      throw bad(url.group(), url.group("port") == null ? FORMS : "a host name or an IP address");
    }
    return host;
  }

  private static int portIn(Matcher url, boolean tls) {
    String digits = url.group("port");
    if (digits == null) {
      if (url.group("scheme") == null) {
        throw bad(url.group(), FORMS);
      }
      return tls ? HTTPS_PORT : HTTP_PORT;
    }
    int port = digits.matches("[0-9]{1,5}") ? Integer.parseInt(digits) : 0;
    if (port < 1 || port > MAX_PORT) {
      throw bad(url.group(), "a port from 1 to " + MAX_PORT);
    }
    return port;
  }

  private static String prefixIn(Matcher url) {
    String path = url.group("path");
    if (path == null) {
      return "";
    }
    if (!PATH.matcher(path).matches() || BAD_ESCAPE.matcher(path).find()) {
      throw bad(url.group(), "a percent-encoded path");
    }
    return CharMatcher.is('/').trimTrailingFrom(path);
  }

  private static IllegalArgumentException bad(String value, String expected) {
    return new IllegalArgumentException(Echo.of(value) + " (expected: " + expected + ")");
  }

  /** Without brackets; {@code localhost} for a Unix socket. */
  public String host() {
    return host;
  }

  /** 80 for a Unix socket. */
  public int port() {
    return port;
  }

  public boolean tls() {
    return tls;
  }

  /** What goes before each admin path: empty, or with a leading slash and no trailing one. */
  public String prefix() {
    return prefix;
  }

  /** Null unless this is a Unix socket. */
  public @Nullable String socketPath() {
    return socketPath;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AdminAddress that && toString().equals(that.toString());
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  /** A proxy's id until it is seen: its name, or the shortest spelling that parses back. */
  @Override
  public String toString() {
    if (name != null) {
      return name;
    }
    if (socketPath != null) {
      return UNIX + socketPath;
    }
    String authority = (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    if (grpc) {
      return (tls ? "grpcs:" : "grpc:") + authority;
    }
    if (tls) {
      return "https://" + authority + prefix;
    }
    return prefix.isEmpty() ? authority : "http://" + authority + prefix;
  }
}
