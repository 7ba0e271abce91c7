package dev.afterack.collector.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.afterack.model.Durations;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.client.Config;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs a kubeconfig's {@code exec} plugin. fabric8's own way mixes the plugin's warnings into its
 * answer, logs that, and waits without end.
 */
final class CredentialPlugin {
  private static final Duration LIMIT = Duration.ofMinutes(1);
  private static final int MAX_ANSWER_BYTES = 1 << 20;
  private static final ObjectMapper JSON = new ObjectMapper();

  private CredentialPlugin() {}

  /** Puts what the plugin gives into the config. Its warnings and prompts go to standard error. */
  static void signIn(Config config, ExecConfig exec, Path kubeconfig) {
    String problem;
    try {
      JsonNode status = run(command(exec, kubeconfig, config)).path("status");
      if (status.hasNonNull("clientCertificateData") && status.hasNonNull("clientKeyData")) {
        config.setClientCertData(status.path("clientCertificateData").asText());
        config.setClientKeyData(status.path("clientKeyData").asText());
      }
      config.setAutoOAuthToken(status.path("token").textValue());
      if (config.getAutoOAuthToken() != null || config.getClientCertData() != null) {
        return;
      }
      problem = "gave no credentials";
    } catch (IOException | ExecutionException e) {
      problem = "cannot be run, or gave no JSON";
    } catch (TimeoutException e) {
      problem = "did not end within " + Durations.format(LIMIT);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      problem = "was interrupted";
    }
    throw new KubeException(
        "kubeconfig: %s: the plugin %s %s (expected: a plugin that is installed and signed in)"
            .formatted(kubeconfig, exec.getCommand(), problem));
  }

  private static ProcessBuilder command(ExecConfig exec, Path kubeconfig, Config config) {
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
    ObjectNode request =
        JSON.createObjectNode()
            .put("kind", "ExecCredential")
            .put("apiVersion", exec.getApiVersion());
    ObjectNode spec = request.putObject("spec").put("interactive", false);
    if (Boolean.TRUE.equals(exec.getProvideClusterInfo())) {
      spec.putObject("cluster")
          .put("server", config.getMasterUrl())
          .put("certificate-authority-data", config.getCaCertData());
    }
    command.environment().put("KUBERNETES_EXEC_INFO", request.toString());
    return command;
  }

  private static JsonNode run(ProcessBuilder command)
      throws IOException, InterruptedException, ExecutionException, TimeoutException {
    Process process = command.start();
    try {
      process.getOutputStream().close();
      FutureTask<byte[]> answer =
          new FutureTask<>(() -> process.getInputStream().readNBytes(MAX_ANSWER_BYTES));
      Thread reader = new Thread(answer, "afterack-credential-plugin");
      reader.setDaemon(true);
      reader.start();
      JsonNode credential = JSON.readTree(answer.get(LIMIT.toSeconds(), TimeUnit.SECONDS));
      // It may still be saving its cache.
      process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS);
      return credential;
    } finally {
      process.destroy();
    }
  }
}
