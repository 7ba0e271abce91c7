package dev.afterack.collector.kube;

import static java.util.function.Predicate.not;

import com.google.common.base.Throwables;
import com.google.common.net.UrlEscapers;
import dev.afterack.collector.targets.TextFiles;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the cluster and the credentials, in the order that kubectl does. */
record Kubeconfigs(ClusterAccess access, Map<String, String> environment, CredentialPlugin plugin) {
  private static final String SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";
  private static final Pattern LINE = Pattern.compile("line:? (\\d+), column");

  Kubeconfigs(ClusterAccess access, Map<String, String> environment) {
    this(access, environment, new CredentialPlugin());
  }

  /**
   * Reads the files afresh, and runs the credential plugin if there is one.
   *
   * @throws KubeException if they are absent or wrong
   */
  Config load() {
    List<Path> files = files();
    if (!files.isEmpty()) {
      return fromFiles(files);
    }
    if (access.context() == null && !variable("KUBERNETES_SERVICE_HOST").isEmpty()) {
      return inCluster();
    }
    throw new KubeException(
        "no kubeconfig is found (expected: --kubeconfig FILE, a file named by KUBECONFIG, ~/.kube/config, or a pod's service account)");
  }

  private List<Path> files() {
    Path given = access.kubeconfig();
    if (given != null) {
      if (!Files.isReadable(given) || Files.isDirectory(given)) {
        throw new KubeException("kubeconfig: " + given + " (expected: a readable file)");
      }
      return List.of(given);
    }
    String listed = variable("KUBECONFIG");
    String home = variable("HOME").isEmpty() ? variable("USERPROFILE") : variable("HOME");
    Stream<Path> candidates =
        listed.isEmpty()
            ? Stream.of(home).filter(not(String::isEmpty)).map(in -> Path.of(in, ".kube", "config"))
            : Stream.of(listed.split(File.pathSeparator)).map(Path::of);
    return candidates
        .filter(file -> Files.isRegularFile(file) && file.toFile().length() > 0)
        .toList();
  }

  private Config fromFiles(List<Path> files) {
    var parsed =
        files.stream()
            .map(Kubeconfigs::parse)
            .toArray(io.fabric8.kubernetes.api.model.Config[]::new);
    String where =
        "kubeconfig: "
            + files.stream().map(Path::toString).collect(Collectors.joining(", "))
            + ": ";
    // Left alone, fabric8 takes the current context for an unknown one, and a default server.
    NamedContext context = context(parsed, where);
    io.fabric8.kubernetes.api.model.Cluster cluster =
        Stream.of(parsed)
            .flatMap(file -> listed(file.getClusters()))
            .filter(
                named ->
                    named.getCluster() != null
                        && Objects.equals(named.getName(), context.getContext().getCluster()))
            .map(named -> named.getCluster())
            .findFirst()
            .filter(found -> isSet(found.getServer()))
            .orElseThrow(
                () ->
                    new KubeException(
                        where
                            + "context "
                            + context.getName()
                            + " (expected: a cluster with a server)"));
    Optional<AuthInfo> user =
        Stream.of(parsed)
            .flatMap(file -> listed(file.getUsers()))
            .filter(
                named ->
                    named.getUser() != null
                        && Objects.equals(named.getName(), context.getContext().getUser()))
            .map(NamedAuthInfo::getUser)
            .findFirst();
    ExecConfig exec = user.map(AuthInfo::getExec).orElse(null);
    user.ifPresent(found -> found.setExec(null));
    Config config = Config.empty();
    try {
      KubeConfigUtils.merge(config, context.getName(), parsed);
    } catch (RuntimeException e) {
      throw new KubeException(
          where + "the credentials of context " + context.getName() + " cannot be read");
    }
    String proxy = ApiProxy.of(cluster.getServer(), cluster.getProxyUrl(), environment);
    config.setHttpProxy(proxy);
    config.setHttpsProxy(proxy);
    user.ifPresent(found -> impersonate(config, found));
    if (cluster.getServer().startsWith("http://")) {
      // As with kubectl, no credential is sent in the clear.
      config.setAutoOAuthToken(null);
      config.setAuthProvider(null);
      config.setUsername(null);
    } else {
      user.ifPresent(found -> signIn(config, found, exec, cluster));
    }
    return config;
  }

  private NamedContext context(io.fabric8.kubernetes.api.model.Config[] files, String where) {
    String wanted =
        access.context() != null
            ? access.context()
            : Stream.of(files)
                .map(file -> Objects.requireNonNullElse(file.getCurrentContext(), ""))
                .filter(not(String::isEmpty))
                .findFirst()
                .orElse("");
    List<NamedContext> all =
        Stream.of(files)
            .flatMap(file -> listed(file.getContexts()))
            .filter(named -> named.getContext() != null)
            .toList();
    String names =
        KubeException.quote(
            all.stream().map(NamedContext::getName).collect(Collectors.joining(", ")));
    return all.stream()
        .filter(named -> wanted.equals(named.getName()))
        .findFirst()
        .orElseThrow(
            () ->
                new KubeException(
                    where
                        + (wanted.isEmpty() ? "no current context" : "context " + wanted)
                        + " (expected: "
                        + (all.isEmpty()
                            ? "a file with contexts"
                            : "--context with one of " + names)
                        + ")"));
  }

  /** Adds what fabric8 leaves out. */
  private void signIn(
      Config config,
      AuthInfo user,
      @Nullable ExecConfig exec,
      io.fabric8.kubernetes.api.model.Cluster cluster) {
    Path holder = KubeConfigUtils.getFileWithNamedAuthInfo(config.getCurrentContext()).toPath();
    if (isSet(user.getTokenFile())) {
      config.setAutoOAuthToken(read(holder.resolveSibling(user.getTokenFile())));
    }
    if (exec != null
        && Stream.of(
                config.getAutoOAuthToken(),
                user.getUsername(),
                user.getClientCertificate(),
                user.getClientCertificateData())
            .noneMatch(Kubeconfigs::isSet)) {
      plugin.signIn(config, exec, cluster, holder);
    }
  }

  private static void impersonate(Config config, AuthInfo user) {
    if (!isSet(user.getAs())) {
      return;
    }
    Map<String, List<String>> extras = new HashMap<>();
    if (user.getAsUserExtra() != null) {
      // Each key becomes part of a header's name.
      user.getAsUserExtra()
          .forEach(
              (key, values) ->
                  extras.put(
                      UrlEscapers.urlFormParameterEscaper().escape(key).replace("+", "%20"),
                      values));
    }
    config.getRequestConfig().setImpersonateUsername(user.getAs());
    config
        .getRequestConfig()
        .setImpersonateGroups(listed(user.getAsGroups()).toArray(String[]::new));
    config.getRequestConfig().setImpersonateExtras(extras);
    if (isSet(user.getAsUid())) {
      config.setCustomHeaders(Map.of("Impersonate-Uid", user.getAsUid()));
    }
  }

  private static boolean isSet(@Nullable String field) {
    return field != null && !field.isEmpty();
  }

  private Config inCluster() {
    Path account =
        Path.of(environment.getOrDefault("AFTERACK_SERVICE_ACCOUNT_DIR", SERVICE_ACCOUNT));
    String host = variable("KUBERNETES_SERVICE_HOST");
    Config config = Config.empty();
    config.setMasterUrl(
        "https://"
            + (host.contains(":") ? "[" + host + "]" : host)
            + ":"
            + environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443"));
    config.setAutoOAuthToken(read(account.resolve("token")));
    config.setCaCertFile(account.resolve("ca.crt").toString());
    config.setNamespace(read(account.resolve("namespace")));
    return config;
  }

  private static io.fabric8.kubernetes.api.model.Config parse(Path file) {
    try {
      return Objects.requireNonNull(KubeConfigUtils.parseConfig(file.toAbsolutePath().toFile()));
    } catch (RuntimeException e) {
      // The parser's message quotes the file, tokens and all, so only its line is taken.
      Matcher line = LINE.matcher(String.valueOf(Throwables.getRootCause(e).getMessage()));
      String place = line.find() ? ":" + line.group(1) + ": malformed" : "";
      throw new KubeException(
          "kubeconfig: " + file + place + " (expected: a kubeconfig in YAML or JSON)");
    }
  }

  private static String read(Path file) {
    try {
      return TextFiles.read(file).strip();
    } catch (IllegalArgumentException e) {
      throw new KubeException("Kubernetes credentials: " + e.getMessage());
    }
  }

  private static <T> Stream<T> listed(@Nullable List<T> items) {
    return items == null ? Stream.empty() : items.stream();
  }

  private String variable(String name) {
    return environment.getOrDefault(name, "");
  }
}
