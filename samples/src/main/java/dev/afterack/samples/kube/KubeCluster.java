package dev.afterack.samples.kube;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.ChildProcess;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.TestBedException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A real kube-apiserver and etcd on loopback, with RBAC, and one node that a {@link Kubelet} stands
 * in for. No controller runs. A JVM's tests share it, each in a {@link #namespace} of its own.
 */
public final class KubeCluster {
  static final String NODE = "node-1";
  static final String MERGE_PATCH = "application/merge-patch+json";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static @Nullable KubeCluster shared;

  private final TestBed bed = new TestBed(Protocol.DELTA);
  private final String adminToken = UUID.randomUUID().toString();
  private final Address address = bed.freeAddress();
  private final Address etcd = bed.freeAddress();
  private final AtomicInteger namespaces = new AtomicInteger();
  private final Certificate clients = Certificate.authority("clients");
  private final List<String> serverCommand;
  private final Kubelet kubelet;
  private @Nullable ChildProcess server;
  private @Nullable HttpClient http;

  private KubeCluster(Path etcdProgram, Path serverProgram) {
    Runtime.getRuntime().addShutdownHook(new Thread(bed::close));
    bed.own(
        ChildProcess.start(
            List.of(
                etcdProgram.toString(),
                "--data-dir=" + file("etcd"),
                "--listen-client-urls=http://" + etcd,
                "--advertise-client-urls=http://" + etcd,
                "--listen-peer-urls=http://" + bed.freeAddress()),
            file("etcd.log")));
    Certificate signer = Certificate.authority("service-accounts");
    serverCommand =
        List.of(
            serverProgram.toString(),
            "--etcd-servers=http://" + etcd,
            "--bind-address=" + address.host(),
            "--advertise-address=" + address.host(),
            "--secure-port=" + address.port(),
            "--cert-dir=" + file("certs"),
            "--token-auth-file="
                + bed.write(file("tokens.csv"), adminToken + ",admin,admin,system:masters\n"),
            "--client-ca-file=" + bed.write(file("clients.crt"), clients.pem()),
            "--authorization-mode=RBAC",
            "--endpoint-reconciler-type=none",
            "--service-account-issuer=https://issuer.test",
            "--service-account-key-file=" + bed.write(file("signer.crt"), signer.pem()),
            "--service-account-signing-key-file=" + bed.write(file("signer.key"), signer.keyPem()));
    start();
    kubelet = bed.own(new Kubelet(bed.freeAddress()));
    create(
        "/api/v1/nodes",
        """
        {"metadata": {"name": "%s"}, "status": {
          "addresses": [{"type": "InternalIP", "address": "%s"}],
          "daemonEndpoints": {"kubeletEndpoint": {"Port": %d}}}}
        """
            .formatted(NODE, kubelet.address().host(), kubelet.address().port()));
  }

  /** Starts it on first use. */
  public static synchronized KubeCluster shared() {
    if (shared == null) {
      shared = new KubeCluster(program("etcd"), program("kube-apiserver"));
    }
    return shared;
  }

  /** A program on {@code PATH}, such as {@code helm}. */
  public static Path program(String name) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(directory -> Path.of(directory, name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new TestBedException(name + " is not on PATH"));
  }

  public Address address() {
    return address;
  }

  public Kubelet kubelet() {
    return kubelet;
  }

  /** The file with the certificate that the API server's clients must trust. */
  public Path authority() {
    return file("certs").resolve("apiserver.crt");
  }

  /** A new namespace, with the default service account that pods need. */
  public Namespace namespace(String prefix) {
    String name = prefix + "-" + namespaces.incrementAndGet();
    create("/api/v1/namespaces", "{\"metadata\": {\"name\": \"%s\"}}".formatted(name));
    Namespace namespace = new Namespace(this, name);
    namespace.serviceAccount("default");
    return namespace;
  }

  /** A client certificate that signs this user in. */
  Certificate certificateOf(String user) {
    return clients.issue(user);
  }

  public Path adminKubeconfig() {
    return kubeconfig("default", "{token: %s}".formatted(adminToken));
  }

  /** A kubeconfig whose one context, {@code test}, has this {@code user} mapping, given as YAML. */
  public Path kubeconfig(String namespace, String user) {
    return bed.write(
        file("kubeconfig-" + UUID.randomUUID()),
        """
        apiVersion: v1
        kind: Config
        current-context: test
        contexts: [{name: test, context: {cluster: test, user: test, namespace: %s}}]
        clusters: [{name: test, cluster: {server: 'https://%s', certificate-authority: '%s'}}]
        users: [{name: test, user: %s}]
        """
            .formatted(namespace, address, authority(), user));
  }

  /** Kills the API server. Call {@link #start} in a {@code finally}. */
  public void stop() {
    if (server != null) {
      server.close();
      server = null;
    }
  }

  /** Starts the API server afresh on the same data, and returns once it is ready. */
  public void start(String... moreFlags) {
    stop();
    List<String> command = new ArrayList<>(serverCommand);
    command.addAll(List.of(moreFlags));
    ChildProcess started = bed.own(ChildProcess.start(command, file("apiserver.log")));
    server = started;
    Await.until(
        "the API server to be ready",
        () -> {
          if (!started.isAlive()) {
            throw new TestBedException("kube-apiserver exited:\n" + started.logTail());
          }
          try {
            return send("GET", "/readyz", MERGE_PATCH, "").equals("ok");
          } catch (TestBedException notYet) {
            return false;
          }
        });
  }

  /** Makes etcd forget all but its newest revision, so that no watch can resume from before. */
  public void compact() {
    String revision = get("/api/v1/nodes").at("/metadata/resourceVersion").asText();
    exchange(
        HttpRequest.newBuilder(URI.create("http://" + etcd + "/v3/kv/compaction"))
            .POST(HttpRequest.BodyPublishers.ofString("{\"revision\": " + revision + "}")));
  }

  public JsonNode get(String path) {
    return json(send("GET", path, MERGE_PATCH, ""));
  }

  /** The object may be JSON or YAML. */
  public JsonNode create(String path, String object) {
    return json(send("POST", path, "application/yaml", object));
  }

  /** Asks as the administrator, and throws unless that succeeds. */
  public String send(String method, String path, String contentType, String body) {
    return exchange(
        HttpRequest.newBuilder(URI.create("https://" + address + path))
            .header("Authorization", "Bearer " + adminToken)
            .header("Content-Type", contentType)
            .method(method, HttpRequest.BodyPublishers.ofString(body)));
  }

  private String exchange(HttpRequest.Builder builder) {
    HttpRequest request = builder.timeout(Await.LIMIT).build();
    try {
      HttpResponse<String> response = http().send(request, HttpResponse.BodyHandlers.ofString());
      if (response.statusCode() >= 300) {
        throw new TestBedException(
            request + " got " + response.statusCode() + ": " + response.body());
      }
      return response.body();
    } catch (IOException | GeneralSecurityException | InterruptedException e) {
      throw new TestBedException(request + " failed", e);
    }
  }

  private HttpClient http() throws IOException, GeneralSecurityException {
    if (http == null) {
      KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
      trusted.load(null, null);
      try (InputStream pem = Files.newInputStream(authority())) {
        trusted.setCertificateEntry(
            "server", CertificateFactory.getInstance("X.509").generateCertificate(pem));
      }
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(trusted);
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, trust.getTrustManagers(), null);
      http = HttpClient.newBuilder().sslContext(tls).version(HttpClient.Version.HTTP_1_1).build();
    }
    return http;
  }

  private static JsonNode json(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new TestBedException("not JSON: " + text, e);
    }
  }

  private Path file(String name) {
    return bed.directory().resolve(name);
  }
}
