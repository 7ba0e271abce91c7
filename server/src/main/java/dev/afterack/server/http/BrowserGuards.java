package dev.afterack.server.http;

import dev.afterack.collector.targets.HostPattern;
import dev.afterack.server.config.Auth;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Keeps the pages of other sites from using a browser that can reach this server. */
final class BrowserGuards {
  /** Names that no stranger's DNS record can point at this machine. */
  private static final Pattern LOCAL_NAME =
      Pattern.compile("(.*\\.)?localhost\\.?|\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+]");

  /** Names that public DNS does not answer: one label, or a domain kept for private use. */
  private static final Pattern PRIVATE_NAME =
      Pattern.compile("([^.]+|.+\\.(svc|cluster\\.local|internal|home\\.arpa)\\.?)");

  private BrowserGuards() {}

  /** Without this, any web page could read the fleet by rebinding its own name to this server. */
  static void requireOwnName(HttpServerRequest request, Auth auth, String listenHost) {
    HostAndPort authority = request.authority();
    List<HostPattern> allowed = auth.allowedHosts();
    if (authority == null || allowed == null) {
      return;
    }
    String host = authority.host().toLowerCase(Locale.ROOT);
    boolean known =
        host.equalsIgnoreCase(listenHost)
            || LOCAL_NAME.matcher(host).matches()
            || (!auth.isUnset() && PRIVATE_NAME.matcher(host).matches())
            || allowed.stream().anyMatch(pattern -> pattern.matches(host));
    if (!known) {
      throw new HttpProblem(
          403,
          "Host: " + host + " (expected: localhost, an IP address or a name in `allowedHosts`)");
    }
  }

  /** As {@link #requireSameOrigin}, but a link from another site may be followed. */
  static void requireSameOriginOrLink(HttpServerRequest request) {
    boolean link =
        request.method().equals(HttpMethod.GET)
            && "document".equals(request.getHeader("Sec-Fetch-Dest"));
    if (!link) {
      requireSameOrigin(request);
    }
  }

  /**
   * Refuses what a page of another origin had a browser send. A browser sets one of these headers
   * itself; a program sets neither.
   */
  static void requireSameOrigin(HttpServerRequest request) {
    String site = request.getHeader("Sec-Fetch-Site");
    String origin = request.getHeader("Origin");
    if (site != null) {
      if (!site.equals("same-origin") && !site.equals("none")) {
        throw new HttpProblem(403, "Sec-Fetch-Site: " + site + " (expected: same-origin)");
      }
    } else if (origin != null) {
      String from = origin.replaceFirst("^https?://", "");
      // A page cannot set the second, which a reverse proxy that rewrites the first does.
      if (!from.equalsIgnoreCase(request.getHeader("Host"))
          && !from.equalsIgnoreCase(request.getHeader("X-Forwarded-Host"))) {
        throw new HttpProblem(
            403, "Origin: " + origin + " (expected: the one in Host or X-Forwarded-Host)");
      }
    }
  }
}
