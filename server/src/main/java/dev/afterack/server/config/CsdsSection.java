package dev.afterack.server.config;

import dev.afterack.collector.credentials.Credentials;
import dev.afterack.collector.credentials.Tls;
import dev.afterack.collector.credentials.TlsSettings;
import dev.afterack.collector.csds.CsdsSource;
import dev.afterack.collector.targets.AdminAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code csds} list, whose entries are an address or a mapping. */
final class CsdsSection {
  private static final String ADDRESS = "HOST:PORT";
  private static final String PROJECT = "TRAFFICDIRECTOR_GCP_PROJECT_NUMBER";
  private static final Pattern SIZE = Pattern.compile("(\\d{1,4}) ?MiB");
  private static final int MAX_MIB = 2047;

  private CsdsSection() {}

  static List<CsdsSource> read(ConfigNode section) {
    Map<String, CsdsSource> byName = new LinkedHashMap<>();
    for (ConfigNode item : section.items()) {
      for (CsdsSource source :
          item.isMapping() ? sources(item) : List.of(item.required(ADDRESS, CsdsSource::at))) {
        CsdsSource earlier = byName.put(source.name(), source);
        if (earlier != null && !earlier.equals(source)) {
          throw item.error(
              source.name() + " is given twice (expected: a name for each such entry)");
        }
      }
    }
    return List.copyOf(byName.values());
  }

  private static List<CsdsSource> sources(ConfigNode item) {
    item.secret()
        .withKeys(
            CredentialsSection.keysAnd(
                "address", "name", "everyAddress", "google", "nodes", "clientId", "maxAnswerSize"));
    List<ConfigNode> addresses = item.get("address").items();
    if (addresses.isEmpty()) {
      throw item.get("address").wrong(ADDRESS + ", or a list of replicas");
    }
    List<CsdsSource.Nodes> nodes =
        item.get("nodes").items().stream().map(CsdsSection::nodes).toList();
    CsdsSource.Google google = google(item.get("google"), nodes);
    Credentials credentials = credentials(item, google != null);
    String name = text(item.get("name"));
    boolean everyAddress =
        item.get("everyAddress").optional("true or false", Values::flag).orElse(false);
    int maxBytes =
        item.get("maxAnswerSize")
            .optional("a size such as 512MiB", CsdsSection::size)
            .orElse(CsdsSource.DEFAULT_MAX_ANSWER_BYTES);
    return addresses.stream()
        .map(node -> node.required(ADDRESS, AdminAddress::parseHostAndPort))
        .map(
            address ->
                new CsdsSource(
                    name.isEmpty()
                        ? address.toString()
                        : addresses.size() == 1 ? name : name + "@" + address,
                    address,
                    everyAddress,
                    credentials,
                    google,
                    nodes,
                    text(item.get("clientId")),
                    maxBytes))
        .toList();
  }

  private static Credentials credentials(ConfigNode item, boolean google) {
    Credentials given = CredentialsSection.read(item);
    for (String name : given.headers().keySet()) {
      if (!name.matches("(?i)(?!grpc-)[\\w.-]+(?<!-bin)")) {
        throw item.get("headers")
            .error(
                name
                    + " (expected: letters, digits, - _ and ., without grpc- before or -bin after)");
      }
    }
    if (!google) {
      return given;
    }
    if (given.bearerToken() != null
        || given.headers().keySet().stream().anyMatch("authorization"::equalsIgnoreCase)) {
      throw item.get("google").error("given beside a token (expected: one of the two)");
    }
    if (given.tls() == null && item.entries().containsKey("tls")) {
      throw item.get("tls").wrong("TLS, since a Google token is sent");
    }
    return given.tls() != null
        ? given
        : new Credentials(Tls.load(TlsSettings.DEFAULT), null, given.headers());
  }

  private static CsdsSource.@Nullable Google google(
      ConfigNode google, List<CsdsSource.Nodes> nodes) {
    if (!google.isMapping()
        && !google.secret().optional("true, false or a mapping", Values::flag).orElse(false)) {
      return null;
    }
    Path file = null;
    String project = "";
    if (google.isMapping()) {
      ConfigNode named =
          google.secret().withKeys("credentialsFile", "quotaProject").get("credentialsFile");
      file = named.path("a file").orElse(null);
      if (file != null && !Files.isReadable(file)) {
        throw named.error("cannot be read (expected: the path of a Google credentials file)");
      }
      project = text(google.get("quotaProject"));
    }
    if (project.isEmpty() && file == null) {
      // A person's default credentials need a project to count the calls against.
      project =
          nodes.stream()
              .flatMap(one -> Stream.ofNullable(one.metadata().get(PROJECT)))
              .findFirst()
              .orElse("");
    }
    return new CsdsSource.Google(file, project.isEmpty() ? null : project);
  }

  private static CsdsSource.Nodes nodes(ConfigNode item) {
    item.withKeys("id", "idPrefix", "idRegex", "metadata");
    Map<String, String> metadata = new TreeMap<>();
    item.get("metadata")
        .entries()
        .forEach((key, value) -> metadata.put(key, value.required("text", Function.identity())));
    var nodes =
        new CsdsSource.Nodes(
            text(item.get("id")), text(item.get("idPrefix")), text(item.get("idRegex")), metadata);
    long idTests =
        Stream.of(nodes.id(), nodes.idPrefix(), nodes.idRegex())
            .filter(test -> !test.isEmpty())
            .count();
    if (idTests > 1 || (idTests == 0 && metadata.isEmpty())) {
      throw item.wrong("metadata, one of id, idPrefix and idRegex, or both");
    }
    return nodes;
  }

  private static int size(String text) {
    Matcher size = SIZE.matcher(text.strip());
    int mib = size.matches() ? Integer.parseInt(size.group(1)) : 0;
    if (mib < 1 || mib > MAX_MIB) {
      throw new IllegalArgumentException(text + " (expected: 1MiB to " + MAX_MIB + "MiB)");
    }
    return mib << 20;
  }

  private static String text(ConfigNode node) {
    return node.optional("text", String::strip).orElse("");
  }
}
