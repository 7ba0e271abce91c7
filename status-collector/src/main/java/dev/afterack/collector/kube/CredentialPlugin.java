package dev.afterack.collector.kube;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.afterack.model.Durations;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.NamedExtension;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a kubeconfig's {@code exec} plugin, and keeps its answer until that is about to expire.
 * fabric8's own way mixes the plugin's warnings into its answer, logs that, and waits without end.
 */
final class CredentialPlugin {
  private static final Duration LIMIT = Duration.ofMinutes(1);

  /** Longer than the time between two readings, so that no port-forward meets an expired token. */
  private static final Duration RENEW_AHEAD = Duration.ofMinutes(2);

  private static final int MAX_ANSWER_BYTES = 1 << 20;
  private static final String CLUSTER_EXTENSION = "client.authentication.k8s.io/exec";
  private static final ObjectMapper JSON = new ObjectMapper();

  private record Issued(ExecConfig by, JsonNode status, Instant expiry) {}

  private @Nullable Issued kept;

  boolean hasExpired() {
    return kept != null && kept.expiry().isBefore(Instant.now());
  }

  void forget() {
    kept = null;
  }

  /** Puts what the plugin gives into the config. Its warnings and prompts go to standard error. */
  void signIn(Config config, ExecConfig exec, Cluster cluster, Path kubeconfig) {
    JsonNode status;
    if (kept != null
        && kept.by().equals(exec)
        && kept.expiry().isAfter(Instant.now().plus(RENEW_AHEAD))) {
      status = kept.status();
    } else {
      status = ask(exec, request(exec, cluster, config), kubeconfig);
      Instant expiry = expiry(status);
      kept = expiry == null ? null : new Issued(exec, status, expiry);
    }
    config.setClientCertData(Strings.emptyToNull(status.path("clientCertificateData").textValue()));
    config.setClientKeyData(Strings.emptyToNull(status.path("clientKeyData").textValue()));
    config.setAutoOAuthToken(Strings.emptyToNull(status.path("token").textValue()));
  }

  private static JsonNode ask(ExecConfig exec, JsonNode request, Path kubeconfig) {
    String problem;
    String expected = "a plugin that is installed and signed in";
    try {
      JsonNode status = run(command(exec, kubeconfig, request)).path("status");
      boolean certificate = gives(status, "clientCertificateData");
      if (certificate != gives(status, "clientKeyData")) {
        problem = "gave a certificate or a key without the other";
      } else if (certificate || gives(status, "token")) {
        return status;
      } else {
        problem = "gave no credentials";
      }
    } catch (ExitException e) {
      problem = "exited with code " + e.code;
    } catch (JacksonException | ExecutionException e) {
      problem = "gave no JSON";
    } catch (IOException e) {
      String hint = KubeException.quote(Strings.nullToEmpty(exec.getInstallHint()));
      problem = "cannot be run";
      expected += hint.isEmpty() ? "" : ". " + hint;
    } catch (TimeoutException e) {
      problem = "did not end within " + Durations.format(LIMIT);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      problem = "was interrupted";
    }
    throw new KubeException(
        "kubeconfig: %s: the plugin %s %s (expected: %s)"
            .formatted(kubeconfig, exec.getCommand(), problem, expected));
  }

  private static boolean gives(JsonNode status, String field) {
    return !Strings.isNullOrEmpty(status.path(field).textValue());
  }

  private static @Nullable Instant expiry(JsonNode status) {
    try {
      return Instant.parse(status.path("expirationTimestamp").asText());
    } catch (DateTimeParseException e) {
      return null;
    }
  }

  private static JsonNode request(ExecConfig exec, Cluster cluster, Config config) {
    ObjectNode request =
        JSON.createObjectNode()
            .put("kind", "ExecCredential")
            .put("apiVersion", exec.getApiVersion());
    ObjectNode spec = request.putObject("spec").put("interactive", false);
    if (Boolean.TRUE.equals(exec.getProvideClusterInfo())) {
      try {
        describe(cluster, config, spec.putObject("cluster"));
      } catch (IOException e) {
        throw new KubeException(
            "certificate-authority: " + config.getCaCertFile() + " (expected: a readable file)");
      }
    }
    return request;
  }

  private static void describe(Cluster cluster, Config config, ObjectNode info) throws IOException {
    info.put("server", cluster.getServer())
        .put("tls-server-name", cluster.getTlsServerName())
        .put("insecure-skip-tls-verify", cluster.getInsecureSkipTlsVerify())
        .put("certificate-authority-data", cluster.getCertificateAuthorityData())
        .put("proxy-url", config.getHttpsProxy());
    if (Strings.isNullOrEmpty(config.getCaCertData())
        && !Strings.isNullOrEmpty(config.getCaCertFile())) {
      info.put("certificate-authority-data", Files.readAllBytes(Path.of(config.getCaCertFile())));
    }
    for (NamedExtension extension :
        Objects.requireNonNullElse(cluster.getExtensions(), List.<NamedExtension>of())) {
      if (CLUSTER_EXTENSION.equals(extension.getName())) {
        info.set(
            "config",
            JSON.readTree(new KubernetesSerialization().asJson(extension.getExtension())));
      }
    }
    info.removeNulls();
  }

  private static ProcessBuilder command(ExecConfig exec, Path kubeconfig, JsonNode request) {
    String program = Strings.nullToEmpty(exec.getCommand());
    List<String> words =
        new ArrayList<>(
            List.of(
                program.contains(File.separator)
                    ? kubeconfig.resolveSibling(program).toString()
                    : program));
    words.addAll(Objects.requireNonNullElse(exec.getArgs(), List.of()));
    ProcessBuilder command =
        new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT);
    if (exec.getEnv() != null) {
      exec.getEnv()
          .forEach(
              variable ->
                  command
                      .environment()
                      .put(variable.getName(), Strings.nullToEmpty(variable.getValue())));
    }
    command.environment().put("KUBERNETES_EXEC_INFO", request.toString());
    return command;
  }

  private static JsonNode run(ProcessBuilder command)
      throws IOException,
          InterruptedException,
          ExecutionException,
          TimeoutException,
          ExitException {
    Process process = command.start();
    try {
      process.getOutputStream().close();
      FutureTask<byte[]> answer =
          new FutureTask<>(() -> process.getInputStream().readNBytes(MAX_ANSWER_BYTES));
      Thread reader = new Thread(answer, "afterack-credential-plugin");
      reader.setDaemon(true);
      reader.start();
      byte[] credential = answer.get(LIMIT.toSeconds(), TimeUnit.SECONDS);
      // It may still be saving its cache, unless it is stuck on more than was read.
      if (credential.length < MAX_ANSWER_BYTES
          && process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS)
          && process.exitValue() != 0) {
        throw new ExitException(process.exitValue());
      }
      return JSON.readTree(credential);
    } finally {
      process.destroy();
    }
  }

  private static final class ExitException extends Exception {
    private static final long serialVersionUID = 1;
    final int code;

    ExitException(int code) {
      this.code = code;
    }
  }
}
