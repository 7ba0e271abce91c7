package dev.afterack.samples.shipping;

import static dev.afterack.samples.testbed.Resources.routesTo;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.samples.JavaProcess;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.ChildProcess;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The release archive, unpacked far from the sources and called through a symlink. */
class ArchiveTest {
  private static final long MIB = 1 << 20;
  @TempDir static Path directory;
  private static Path home;
  private static Path link;

  @BeforeAll
  static void unpack() throws IOException {
    Path archive = Run.packaged("distribution/target", "afterack-*.tar.gz");
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
    Path tools = Files.createDirectory(directory.resolve("my tools"));
    Run.of("tar", "-xzf", archive.toString(), "-C", tools.toString()).exited(0);
    home = tools.resolve(archive.getFileName().toString().replace(".tar.gz", ""));
    link =
        Files.createSymbolicLink(
            directory.resolve("afterack"), directory.relativize(home.resolve("bin/afterack")));
  }

  @Test
  void checksARealEnvoy() {
    RealParts.needEnvoy();
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      Envoy envoy = bed.envoy("edge");
      envoy.xds().push(envoy.listener("web", "routes"), routesTo("routes", "absent"));
      String admin = envoy.start().admin().target();
      assertThat(launch(Map.of(), "check", "--admin", admin).exited(1))
          .contains("reference-missing", "absent");
    }
  }

  /** As the container does: not as root, and with nowhere to write but the data directory. */
  @Test
  void servesAsAnUnprivilegedUserFromAReadOnlyDirectory() throws IOException {
    RealParts.needEnvoy();
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      Envoy envoy = bed.envoy("edge");
      Story.serveShop(envoy, bed.backend("app"));
      Path readOnly = directory("read-only", "r-xr-xr-x");
      Path data = directory("data", "rwxrwxrwx");
      Address listen = bed.freeAddress();
      List<String> command = new ArrayList<>();
      if (System.getProperty("user.name").equals("root")) {
        command.addAll(List.of("setpriv", "--reuid=65532", "--regid=65532", "--clear-groups"));
      }
      command.addAll(
          List.of(
              "env",
              "JAVA_OPTS=-XX:MaxRAM=256m -XX:-UsePerfData -Djava.io.tmpdir=" + readOnly,
              "sh",
              "-c",
              "cd \"$0\" && exec \"$@\"",
              readOnly.toString(),
              link.toString(),
              "serve",
              "--admin=" + envoy.start().admin().target(),
              "--csds=" + bed.controlPlane().address(),
              "--interval=500ms",
              "--listen=" + listen,
              "--data=" + data));
      ChildProcess serve = bed.own(ChildProcess.start(command, bed.directory().resolve("log")));
      JavaProcess.awaitOutput(serve, "http://" + listen);
      Caller afterack = new Caller(URI.create("http://" + listen), "");
      afterack.awaitHealthy(1);
      assertThat(afterack.get("/").body()).containsIgnoringCase("<!doctype html");
      assertThat(data.resolve("history.mv.db")).exists();
      assertThat(Files.getAttribute(data.resolve("history.mv.db"), "unix:uid")).isNotEqualTo(0);
      assertThat(serve.log()).doesNotContain("Exception");
    }
  }

  @ParameterizedTest
  @CsvSource({"-XX:MaxRAM=256m, 78", "-XX:MaxRAM=8g, 5326", "-Xmx64m -XX:+UseG1GC, 64"})
  void theHeapFollowsTheMemory(String options, long mebibytes) {
    String flags =
        launch(Map.of("JAVA_OPTS", options + " -XX:+PrintFlagsFinal -version")).exited(0);
    Matcher heap = Pattern.compile(" MaxHeapSize += (\\d+)").matcher(flags);
    assertThat(heap.find()).isTrue();
    assertThat(Long.parseLong(heap.group(1)) / MIB).isBetween(mebibytes - 2, mebibytes + 2);
  }

  @Test
  void checkStartsFromAClassArchive() {
    assertThat(launch(Map.of("JAVA_OPTS", "-Xlog:class+load"), "check", "--help").exited(0))
        .contains("source: shared objects file (top)");
  }

  @Test
  void aFleetsHeapIsCollectedWithoutALongPause() {
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      List<String> command =
          List.of(
              "env",
              "AFTERACK_SIZE=fleet",
              "JAVA_OPTS=-Xlog:gc -Dafterack.collectEverySeconds=1",
              link.toString(),
              "serve",
              "--listen=" + bed.freeAddress(),
              "--data=" + bed.directory().resolve("data"));
      ChildProcess serve = bed.own(ChildProcess.start(command, bed.directory().resolve("log")));

      JavaProcess.awaitOutput(serve, "(Concurrent Start) (System.gc())");

      assertThat(serve.log()).doesNotContain("Pause Full");
    }
  }

  @Test
  void anOldJavaIsBadUsageAndNotAFailedCheck() throws IOException {
    Path old = Files.createDirectories(directory.resolve("old/bin")).getParent();
    Files.writeString(old.resolve("release"), "JAVA_VERSION=\"1.8.0_402\"\n");
    assertThat(Files.createFile(old.resolve("bin/java")).toFile().setExecutable(true)).isTrue();
    assertThat(launch(Map.of("JAVA_HOME", old.toString()), "check").exited(2))
        .contains("Java 8 (expected: 17 or later)");
  }

  @Test
  void bashCompletesFlags() {
    String script =
        """
        . "$0"
        COMP_WORDS=(afterack check --adm) COMP_CWORD=2 COMP_LINE='afterack check --adm'
        _complete_afterack
        echo "${COMPREPLY[@]}"
        """;
    assertThat(Run.of("bash", "-c", script, home + "/completion/afterack.sh").exited(0))
        .contains("--admin");
  }

  @Test
  void holdsTheLicencesOfWhatItBundles() throws IOException {
    assertThat(home.resolve("LICENSE")).hasSameTextualContentAs(Run.ROOT.resolve("LICENSE"));
    assertThat(home.resolve("THIRD-PARTY.txt"))
        .content()
        .contains("com.h2database:h2", "io.vertx:vertx-core")
        .doesNotContain("junit", "Unknown license");
    JsonNode lock =
        new ObjectMapper().readTree(Run.ROOT.resolve("web-ui/package-lock.json").toFile());
    assertThat(lock.path("packages").properties())
        .filteredOn(entry -> !entry.getKey().isEmpty() && !entry.getValue().has("dev"))
        .extracting(entry -> entry.getKey().replace("node_modules", "licenses/dashboard"))
        .isNotEmpty()
        .allSatisfy(name -> assertThat(home.resolve(name).resolve("LICENSE")).isNotEmptyFile());
  }

  @Test
  void theChartHasTheSameVersion() {
    String version = launch(Map.of(), "--version").exited(0).strip().replace("afterack ", "");
    assertThat(Run.ROOT.resolve("charts/afterack/Chart.yaml"))
        .content()
        .contains("appVersion: " + version + "\n");
  }

  private static Run launch(Map<String, String> environment, String... arguments) {
    var builder = new ProcessBuilder(new ArrayList<>(List.of(link.toString())));
    builder.command().addAll(List.of(arguments));
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().putAll(environment);
    return Run.of(builder.directory(directory.getRoot().toFile()));
  }

  private static Path directory(String name, String permissions) throws IOException {
    return Files.setPosixFilePermissions(
        Files.createDirectory(directory.resolve(name)),
        PosixFilePermissions.fromString(permissions));
  }
}
