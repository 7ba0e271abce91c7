package dev.afterack.alerts.receivers;

import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An http or https URL, taken apart. Any part of it may be a secret.
 *
 * @param path with neither query nor fragment; may be empty
 * @param query empty, or starting with {@code ?}
 */
record Url(
    boolean tls,
    String host,
    int port,
    String path,
    String query,
    @Nullable String user,
    String password) {
  private static final String EXPECTED = "a URL such as https://host/path";

  /** Unlike {@link URI}, this admits a host name with an underscore, as containers have. */
  static Url parse(String key, Secret source, String text) {
    if (!text.matches("(?i)https?://.*")) {
      throw source.invalid(key, "not one line that starts with http:// or https://", EXPECTED);
    }
    if (!text.matches("[!-~]+")) {
      throw source.invalid(
          key, "holds a space or a character outside ASCII", "those percent-encoded");
    }
    try {
      URL url = new URL(text);
      int port = url.getPort() < 0 ? url.getDefaultPort() : url.getPort();
      if (url.getHost().isEmpty() || port < 1 || port > 65_535) {
        throw new MalformedURLException();
      }
      String[] login = url.getUserInfo() == null ? new String[0] : url.getUserInfo().split(":", 2);
      return new Url(
          url.getProtocol().equals("https"),
          url.getHost(),
          port,
          url.getPath(),
          url.getQuery() == null ? "" : "?" + url.getQuery(),
          login.length > 0 ? decode(login[0]) : null,
          login.length > 1 ? decode(login[1]) : "");
    } catch (MalformedURLException | IllegalArgumentException e) {
      throw source.invalid(key, "its host, port or login is not valid", EXPECTED);
    }
  }

  private static String decode(String text) {
    return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
  }

  /** Adds this to the path, unless it ends so already. */
  Url endingIn(String suffix) {
    String base = path.replaceFirst("/+$", "");
    return new Url(
        tls, host, port, base.endsWith(suffix) ? base : base + suffix, query, user, password);
  }

  String target() {
    return (path.isEmpty() ? "/" : path) + query;
  }

  /** The user and password as basic authentication sends them; empty without a user. */
  String login() {
    return user == null
        ? ""
        : Base64.getEncoder()
            .encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8));
  }

  List<String> secrets() {
    return List.of(host, path, query, user == null ? "" : user, password, login());
  }

  @Override
  public String toString() {
    return "[hidden]";
  }
}
