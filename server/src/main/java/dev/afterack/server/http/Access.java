package dev.afterack.server.http;

import dev.afterack.server.config.Auth;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import java.util.Locale;
import java.util.regex.Pattern;

/** Decides who is answered. */
final class Access {
  private static final String BEARER = "Bearer ";

  /** Names that no stranger's DNS record can point at this machine. */
  private static final Pattern LOCAL_NAME =
      Pattern.compile("(.*\\.)?localhost\\.?|\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+]");

  private final String listenHost;
  private volatile Auth auth;

  Access(Auth auth, String listenHost) {
    this.auth = auth;
    this.listenHost = listenHost;
  }

  /** Returns whether this is a change. */
  boolean replace(Auth next) {
    boolean changed = !auth.isSameAs(next);
    auth = next;
    return changed;
  }

  /**
   * Refuses a write that a page of another origin had a browser send. A browser sets one of these
   * headers itself; a program sets neither.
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

  static HttpProblem tokenRequired() {
    return new HttpProblem(401, "Send the token as `Authorization: Bearer TOKEN`.");
  }

  boolean trusts(HttpServerRequest request) {
    String header = request.getHeader("Authorization");
    boolean bearer = header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length());
    return auth.admits(bearer ? header.substring(BEARER.length()).strip() : null);
  }

  void requireToken(RoutingContext context) {
    if (!trusts(context.request())) {
      throw tokenRequired();
    }
    context.next();
  }

  /** Without this, any web page could read the fleet by rebinding its own name to loopback. */
  void requireLocalName(RoutingContext context) {
    HostAndPort authority = context.request().authority();
    if (auth.isUnset() && authority != null) {
      String host = authority.host().toLowerCase(Locale.ROOT);
      if (!host.equalsIgnoreCase(listenHost) && !LOCAL_NAME.matcher(host).matches()) {
        throw new HttpProblem(
            403,
            "Host: "
                + host
                + " (expected: localhost or an IP address; set `auth` to allow others)");
      }
    }
    context.next();
  }
}
