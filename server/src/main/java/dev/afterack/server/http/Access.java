package dev.afterack.server.http;

import dev.afterack.server.config.Auth;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import java.util.Locale;
import java.util.regex.Pattern;

/** Decides who is answered. */
record Access(Auth auth, String listenHost) {
  private static final String BEARER = "Bearer ";

  /** Names that no stranger's DNS record can point at this machine. */
  private static final Pattern LOCAL_NAME =
      Pattern.compile("(.*\\.)?localhost\\.?|\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+]");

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
