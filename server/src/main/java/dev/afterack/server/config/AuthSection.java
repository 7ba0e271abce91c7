package dev.afterack.server.config;

import dev.afterack.collector.targets.HostPattern;
import dev.afterack.model.Word;
import dev.afterack.model.gates.Gate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The keys {@code auth} and {@code allowedHosts}. */
final class AuthSection {
  private static final String FORMS = "none, or {tokenFile: FILE}";
  private static final String HEADER = "the name of a header, such as X-Forwarded-User";
  private static final String PEER = "the proxy's IP address or CIDR range";

  private AuthSection() {}

  static Auth read(ConfigNode root) {
    // A key without a value is refused: its token may have been lost in an edit.
    Auth auth = root.entries().containsKey("auth") ? auth(root.get("auth").secret()) : Auth.UNSET;
    List<ConfigNode> hosts = root.get("allowedHosts").items();
    boolean any = hosts.size() == 1 && hosts.get(0).required("a host name", "*"::equals);
    return auth.withAllowedHosts(
        any ? null : hosts.stream().map(h -> h.required("a host name", HostPattern::new)).toList());
  }

  private static Auth auth(ConfigNode auth) {
    if (!auth.isMapping()) {
      if (!auth.required(FORMS, String::strip).equalsIgnoreCase("none")) {
        throw auth.wrong(FORMS);
      }
      return Auth.NONE;
    }
    auth.withKeys("tokenFile", "token", "tokens", "proxy", "openGates", "openParameters");
    List<Auth.Token> tokens = new ArrayList<>();
    CredentialsSection.secret(auth, "token")
        .ifPresent(secret -> tokens.add(new Auth.Token(null, Auth.Role.ADMIN, secret)));
    auth.get("tokens").items().forEach(item -> tokens.add(token(item)));
    TrustedProxy proxy =
        auth.entries().containsKey("proxy") ? proxy(auth.get("proxy").shownIfWrong()) : null;
    if (tokens.isEmpty() && proxy == null) {
      throw auth.error("no token (expected: " + FORMS + ")");
    }
    var open =
        new Auth.OpenGates(
            anyOf(auth.get("openGates"), Gate.NAMES),
            anyOf(auth.get("openParameters"), Auth.OpenGates.GUARDED));
    return new Auth(Auth.Mode.REQUIRED, List.copyOf(tokens), proxy, open, List.of());
  }

  private static Auth.Token token(ConfigNode item) {
    item.withKeys("name", "role", "tokenFile", "token");
    return new Auth.Token(
        matching(item.get("name").shownIfWrong(), "[\\w.@-]{1,100}", "a name such as grafana"),
        item.get("role")
            .shownIfWrong()
            .optional("read, silence or admin", text -> Word.parse(Auth.Role.class, text))
            .orElse(Auth.Role.READ),
        CredentialsSection.secret(item, "token")
            .orElseThrow(() -> item.error("no token (expected: tokenFile)")));
  }

  private static TrustedProxy proxy(ConfigNode proxy) {
    proxy.withKeys("peers", "userHeader", "groupsHeader", "silence", "signOutUrl");
    List<HostPattern> peers = proxy.get("peers").items().stream().map(AuthSection::peer).toList();
    if (peers.isEmpty()) {
      throw proxy.get("peers").wrong(PEER);
    }
    ConfigNode silence = proxy.get("silence").withKeys("users", "groups");
    Set<String> groups = texts(silence.get("groups"));
    ConfigNode groupsHeader = proxy.get("groupsHeader");
    ConfigNode signOut = proxy.get("signOutUrl");
    return new TrustedProxy(
        peers,
        matching(proxy.get("userHeader"), "[\\w-]+", HEADER),
        groupsHeader.isAbsent() && groups.isEmpty()
            ? null
            : matching(groupsHeader, "[\\w-]+", "the name of the header that lists groups"),
        texts(silence.get("users")),
        groups,
        signOut.isAbsent()
            ? null
            : matching(signOut, "(/|https?://)\\S*", "an http(s) URL, or a path from /"));
  }

  private static HostPattern peer(ConfigNode item) {
    HostPattern peer = item.required(PEER, HostPattern::new);
    if (!peer.isRange()) {
      throw item.wrong(PEER);
    }
    return peer;
  }

  private static String matching(ConfigNode node, String regex, String expected) {
    String text = node.required(expected, String::strip);
    if (!text.matches(regex)) {
      throw node.wrong(expected);
    }
    return text;
  }

  private static Set<String> texts(ConfigNode list) {
    return list.items().stream()
        .map(item -> matching(item, ".+", "a name"))
        .collect(Collectors.toUnmodifiableSet());
  }

  private static Set<String> anyOf(ConfigNode list, List<String> words) {
    String expected = "any of " + String.join(", ", words);
    return list.shownIfWrong().items().stream()
        .map(item -> matching(item, String.join("|", words), expected))
        .collect(Collectors.toUnmodifiableSet());
  }
}
