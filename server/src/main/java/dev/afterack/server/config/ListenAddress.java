package dev.afterack.server.config;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the service listens.
 *
 * @param host as it was written, without brackets
 * @param ip what the host resolved to, so that the address that was judged is the one that is bound
 * @param port 0 picks a free one
 */
public record ListenAddress(String host, InetAddress ip, int port) {
  private static final Pattern FORM =
      Pattern.compile("(?:\\[([0-9A-Fa-f:.]+)]|([\\w.-]*)):(\\d{1,5})");
  private static final int MAX_PORT = 65_535;

  /**
   * Reads {@code HOST:PORT}. Without a host it means every interface.
   *
   * @throws IllegalArgumentException with the value and what was expected
   */
  public static ListenAddress parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches() || Integer.parseInt(parts.group(3)) > MAX_PORT) {
      throw new IllegalArgumentException(
          text + " (expected: HOST:PORT with a port up to 65535, such as 127.0.0.1:9480)");
    }
    String written = parts.group(1) != null ? parts.group(1) : parts.group(2);
    String host = written.isEmpty() ? "0.0.0.0" : written;
    try {
      return new ListenAddress(host, InetAddress.getByName(host), Integer.parseInt(parts.group(3)));
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException(text + " (expected: an address of this machine)", e);
    }
  }

  public ListenAddress withPort(int bound) {
    return new ListenAddress(host, ip, bound);
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
