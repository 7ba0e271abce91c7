package dev.afterack.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Ticker;
import dev.afterack.server.config.Auth;
import dev.afterack.server.config.TrustedProxy;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides who is answered. */
final class Access {
  private static final String BEARER = "Bearer ";
  private static final String CALLER = "afterack.caller";
  private static final String READINESS = "readiness";
  private static final int MAX_USER_LENGTH = 256;

  private final String listenHost;
  private final Runnable onChange;
  private final TokenGuesses guesses = new TokenGuesses(Ticker.systemTicker());
  private volatile Auth auth;

  /** {@code onChange} runs when someone who was let in may no longer be. */
  Access(Auth auth, String listenHost, Runnable onChange) {
    this.auth = auth;
    this.listenHost = listenHost;
    this.onChange = onChange;
    followTokens(auth);
  }

  void replace(Auth next) {
    boolean changed = !auth.isSameAs(next);
    auth = next;
    followTokens(next);
    if (changed) {
      onChange.run();
    }
  }

  @SuppressWarnings("ReferenceEquality") // The files of replaced settings are read a little longer.
  private void followTokens(Auth owner) {
    Runnable rotated =
        () -> {
          if (auth == owner) {
            onChange.run();
          }
        };
    owner.tokens().forEach(token -> token.secret().onChange(rotated));
  }

  /** While nothing is configured, even what is open answers only to local names. */
  void guardDefault(RoutingContext context) {
    Auth now = auth;
    if (now.isUnset()) {
      BrowserGuards.requireOwnName(context.request(), now, listenHost);
    }
    context.next();
  }

  void requireCaller(RoutingContext context) {
    context.put(
        CALLER, identify(context.request()).orElseThrow(() -> unauthorized(context.request())));
    context.next();
  }

  /** For a route behind {@link #requireCaller}. */
  static Caller callerOf(RoutingContext context) {
    return Objects.requireNonNull(context.get(CALLER));
  }

  /** For a route that never refuses anyone, and says more to some. */
  boolean trusts(HttpServerRequest request) {
    try {
      return identify(request).isPresent();
    } catch (HttpProblem refused) {
      return false;
    }
  }

  /** Returns whether the caller gets details, and throws if it gets no answer at all. */
  boolean admitToGate(HttpServerRequest request, String gate) {
    if (gate.equals(READINESS)) {
      return trusts(request);
    }
    if (identify(request).isPresent()) {
      return true;
    }
    Auth now = auth;
    if (!now.openGates().gates().contains(gate)) {
      throw unauthorized(request);
    }
    guard(request, now);
    return false;
  }

  /** Refuses a stranger's parameters by name, so that the refusal tells nothing of the fleet. */
  void checkStrangers(String gate, Query parameters) {
    Auth.OpenGates open = auth.openGates();
    for (String name : Auth.OpenGates.GUARDED) {
      boolean opened = open.gates().contains(gate) && open.parameters().contains(name);
      if (parameters.has(name) && !opened) {
        throw new HttpProblem(
            401,
            name
                + ": given without a token (expected: a token, or the gate in `auth.openGates` and"
                + " the parameter in `auth.openParameters`)");
      }
    }
  }

  void session(RoutingContext context) {
    new Query(context.request().query()).allow();
    TrustedProxy proxy = auth.proxy();
    Replies.json(
        context.response(),
        200,
        callerOf(context).toJson(proxy == null ? null : proxy.signOutUrl()));
  }

  /** Empty for a stranger. */
  private Optional<Caller> identify(HttpServerRequest request) {
    Auth now = auth;
    Optional<Caller> byToken = byToken(request, now);
    if (byToken.isPresent()) {
      return byToken;
    }
    // A browser has these rights whichever page sends it, which is not so for a token.
    Optional<Caller> ambient =
        now.mode() == Auth.Mode.REQUIRED
            ? byProxy(request, now.proxy())
            : Optional.of(new Caller(Caller.Via.OPEN, null, Auth.Role.ADMIN));
    if (ambient.isPresent()) {
      guard(request, now);
    } else {
      bearer(request).ifPresent(token -> guesses.wrong(addressOf(request), token));
    }
    return ambient;
  }

  private void guard(HttpServerRequest request, Auth now) {
    BrowserGuards.requireOwnName(request, now, listenHost);
    BrowserGuards.requireSameOriginOrLink(request);
  }

  private Optional<Caller> byToken(HttpServerRequest request, Auth now) {
    return bearer(request)
        .flatMap(now::token)
        .filter(token -> guesses.admits(addressOf(request), token.name()))
        .map(token -> new Caller(Caller.Via.TOKEN, token.name(), token.role()));
  }

  private static Optional<String> bearer(HttpServerRequest request) {
    return Optional.ofNullable(request.getHeader("Authorization"))
        .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
        .map(header -> header.substring(BEARER.length()).strip());
  }

  private static String addressOf(HttpServerRequest request) {
    return request.connection().remoteAddress().hostAddress();
  }

  private static Optional<Caller> byProxy(HttpServerRequest request, @Nullable TrustedProxy proxy) {
    if (proxy == null || !proxy.isAt(addressOf(request))) {
      return Optional.empty();
    }
    // Two values mean that the proxy added its own to the client's.
    List<String> users = texts(request, proxy.userHeader());
    if (users.size() != 1 || users.get(0).isEmpty() || users.get(0).length() > MAX_USER_LENGTH) {
      return Optional.empty();
    }
    String groupsHeader = proxy.groupsHeader();
    List<String> groups =
        groupsHeader == null
            ? List.of()
            : Splitter.on(',')
                .trimResults()
                .splitToList(String.join(",", texts(request, groupsHeader)));
    return Optional.of(
        new Caller(Caller.Via.PROXY, users.get(0), proxy.roleOf(users.get(0), groups)));
  }

  /** Proxies send UTF-8, which Netty reads as Latin-1. */
  private static List<String> texts(HttpServerRequest request, String header) {
    return request.headers().getAll(header).stream()
        .map(value -> new String(value.getBytes(StandardCharsets.ISO_8859_1), UTF_8).strip())
        .toList();
  }

  private HttpProblem unauthorized(HttpServerRequest request) {
    if (bearer(request).isPresent() && guesses.isStopped(addressOf(request))) {
      return new HttpProblem(
          429, "Too many wrong tokens have come from this address. Try again in a minute.");
    }
    return new HttpProblem(
        401,
        auth.proxy() == null
            ? "Send the token as `Authorization: Bearer TOKEN`."
            : "Come through the sign-in proxy, or send a token as `Authorization: Bearer TOKEN`.");
  }
}
