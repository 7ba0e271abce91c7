package dev.afterack.samples.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.JavaProcess;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.ChildProcess;
import dev.afterack.samples.testbed.EnvoyBinary;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.AfterackServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A separate Maven project gets the library from a file repository that holds nothing else. */
class LibraryTest {
  private static final String ARTIFACT = "afterack-control-plane";
  private static final Path SAMPLE = Run.ROOT.resolve("samples/library");
  @TempDir Path directory;
  private final List<Path> links = new ArrayList<>();

  /** JUnit would warn of each link that leads out of its directory. */
  @AfterEach
  void unlink() throws IOException {
    for (Path link : links) {
      Files.delete(link);
    }
  }

  @Test
  void anotherProjectServesCsdsWithIt() throws IOException {
    RealParts.needEnvoy();
    Path pom = Run.packaged("control-plane/target", ARTIFACT + "-*.pom");
    String base = pom.getFileName().toString().replace(".pom", "");
    String version = base.replace(ARTIFACT + "-", "");
    Path repository = directory.resolve("repository");
    Path published =
        Files.createDirectories(repository.resolve("dev/afterack/" + ARTIFACT + "/" + version));
    Files.copy(pom, published.resolve(base + ".pom"));
    Files.copy(pom.resolveSibling(base + ".jar"), published.resolve(base + ".jar"));

    Path project = directory.resolve("project");
    Run.of("cp", "-R", SAMPLE.toString(), project.toString()).exited(0);
    Path libraries = directory.resolve("class-path");
    var maven =
        new ProcessBuilder(
            Run.ROOT.resolve("mvnw").toString(),
            "--batch-mode",
            "--quiet",
            "-Dmaven.repo.local=" + localRepositoryWithoutAfterack(),
            "-Dafterack.repository=" + repository.toUri(),
            "-Dmdep.outputFile=" + libraries,
            "compile",
            "dependency:build-classpath");
    maven.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    Run.of(maven.directory(project.toFile())).exited(0);

    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      Address xds = bed.freeAddress();
      Address admin = bed.freeAddress();
      List<String> controlPlane =
          List.of(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-cp",
              project.resolve("target/classes") + File.pathSeparator + Files.readString(libraries),
              "example.ControlPlane",
              xds.host(),
              String.valueOf(xds.port()));
      JavaProcess.awaitOutput(
          bed.own(ChildProcess.start(controlPlane, directory.resolve("log"))), "xDS and CSDS");
      List<String> envoy =
          List.of(
              EnvoyBinary.path().toString(),
              "--disable-hot-restart",
              "--concurrency",
              "1",
              "--config-yaml",
              bootstrap(admin, xds));
      bed.own(ChildProcess.start(envoy, directory.resolve("envoy.log")));
      AfterackServer afterack =
          bed.own(
              AfterackServer.start(
                  "--admin=" + admin,
                  "--csds=" + xds,
                  "--interval=500ms",
                  "--listen=127.0.0.1:0",
                  "--data=" + directory.resolve("data")));
      Caller caller = new Caller(afterack.uri(), "");
      String gate = "/gates/effective?resource=cluster/shop&intended=true";
      Await.value(
          () -> "the intended cluster: " + caller.get(gate).body(),
          () -> Optional.of(caller.get(gate)).filter(answer -> answer.statusCode() == 200));
    }
  }

  @ParameterizedTest
  @CsvSource({"sources, ClientStatus.java", "javadoc, ClientStatus.html"})
  void comesWith(String classifier, String file) throws IOException {
    Path jar = Run.packaged("control-plane/target", ARTIFACT + "-*-" + classifier + ".jar");
    try (var zip = new ZipFile(jar.toFile())) {
      assertThat(zip.getEntry("dev/afterack/controlplane/" + file)).isNotNull();
    }
  }

  /** Shares this build's downloads, and neither shows nor receives anything of Afterack's. */
  private Path localRepositoryWithoutAfterack() throws IOException {
    Path shared =
        Path.of(
            System.getProperty(
                "localRepository", System.getProperty("user.home") + "/.m2/repository"));
    Path local = directory.resolve("local");
    linkAllBut("dev", shared, local);
    linkAllBut("afterack", shared.resolve("dev"), local.resolve("dev"));
    return local;
  }

  private void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectories(to);
    for (String child : Objects.requireNonNullElse(from.toFile().list(), new String[0])) {
      if (!child.equals(name)) {
        links.add(Files.createSymbolicLink(to.resolve(child), from.resolve(child)));
      }
    }
  }

  private static String bootstrap(Address admin, Address xds) {
    return """
        node: {id: edge, cluster: edge}
        admin: {address: %s}
        dynamic_resources:
          ads_config: {api_type: GRPC, grpc_services: [{envoy_grpc: {cluster_name: xds}}]}
          cds_config: {ads: {}}
        static_resources:
          clusters:
            - name: xds
              typed_extension_protocol_options:
                envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
                  '@type': type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
                  explicit_http_config: {http2_protocol_options: {}}
              load_assignment: {cluster_name: xds, endpoints: [{lb_endpoints: [{endpoint: {address: %s}}]}]}
        """
        .formatted(admin.yaml(), xds.yaml());
  }
}
