package dev.afterack.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The {@code ./afterack} script, in a clone whose Maven and Java only say how they were called. */
class LauncherTest {
  private record Run(int status, List<String> out, String err) {}

  private static final String SHARED = "distribution/src/main/bin/jvm.sh";

  @TempDir Path directory;

  private final Map<String, String> environment = new HashMap<>();
  private Path clone;
  private Path link;

  @BeforeEach
  void makeClone() throws IOException {
    clone = directory.toRealPath().resolve("my clone");
    Path launcher = Path.of(System.getProperty("afterack.root"), "afterack");
    write(clone.resolve("afterack"), Files.readString(launcher));
    write(clone.resolve(SHARED), Files.readString(launcher.resolveSibling(SHARED)));
    write(clone.resolve("pom.xml"), "");
    write(clone.resolve("docs/findings/README.md"), "");
    for (String module :
        "health-model status-collector alerts web-ui server control-plane samples".split(" ", -1)) {
      write(clone.resolve(module + "/src/main/Source.java"), "");
    }
    write(
        clone.resolve("mvnw"),
        """
        echo "maven $*"
        cat >/dev/null
        mkdir -p server/target samples/target
        touch server/target/afterack.jar samples/target/afterack-demo.jar
        exit "${MAVEN_STATUS:-0}"
        """);
    write(directory.resolve("a jdk/bin/java"), "#!/bin/sh\nprintf '%s\\n' \"$@\"\ncat\n");
    environment.put("JAVA_HOME", directory.resolve("a jdk").toString());
    link = Files.createSymbolicLink(directory.resolve("link"), Path.of("my clone/afterack"));
  }

  @Test
  void buildsOnceAndLeavesArgumentsInputAndOutputAlone() throws Exception {
    Run first = run("check", "a file", "*");

    assertThat(first.err()).contains("maven", "-Dquick -DskipTests -pl server");
    assertThat(first.out())
        .endsWith("-jar", clone + "/server/target/afterack.jar", "check", "a file", "*", "input")
        .noneMatch(line -> line.contains("maven"));
    assertThat(run("check").err()).isEmpty();
  }

  @Test
  void rebuildsOnlyForItsOwnSources() throws Exception {
    run("check");
    ageEverything();
    write(clone.resolve("samples/src/main/Source.java"), "changed");
    write(clone.resolve("server/src/test/Test.java"), "changed");
    assertThat(run("check").err()).isEmpty();
    assertThat(run("demo").err()).contains("-pl samples");

    ageEverything();
    Files.delete(clone.resolve("alerts/src/main/Source.java"));
    assertThat(run("check").err()).contains("maven");
  }

  @Test
  void neverRunsTheJarOfAFailedBuild() throws Exception {
    environment.put("MAVEN_STATUS", "1");

    for (Run run : List.of(run("check"), run("check"))) {
      assertThat(run.status()).isEqualTo(2);
      assertThat(run.out()).isEmpty();
      assertThat(run.err()).contains("the build failed");
    }
  }

  @Test
  void javaOptsWin() throws Exception {
    environment.put("JAVA_OPTS", "-Xms64m -XX:+UseG1GC");

    assertThat(run("demo", "--list").out())
        .doesNotContain("-XX:+UseSerialGC", "demo")
        .containsSubsequence("-Xms16m", "-Xms64m", "dev.afterack.samples.demo.Demo", "--list");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    --admin 127.0.0.1:9901                 |                   | 8000 | Serial | 65
    --admin=127.0.0.1:9901 --csds cp:18000 |                   | 8000 | Serial | 65
    --config afterack.yaml                 | admin: a:1        | 8000 | Serial | 65
    --admin a:1 --config=afterack.yaml     | 'kubernetes: {}'  | 8000 | G1     | 65
    --admin a:1 --targets targets.yaml     |                   | 1536 | G1     | 78
    --csds cp:18000                        |                   | 1024 | G1     | 65
    --kube istio                           |                   | 512  | Serial | 65
    --kube istio                           |                   | ''   | G1     | 65
    """)
  void aFleetGetsItsOwnFlags(
      String arguments, String config, String mebibytes, String collector, int share)
      throws Exception {
    write(directory.resolve("afterack.yaml"), config + "\n");
    Files.writeString(
        clone.resolve(SHARED),
        "memory_mib() { echo " + mebibytes + "; }\n",
        StandardOpenOption.APPEND);

    List<String> flags = run(("serve " + arguments).split(" ", -1)).out();

    assertThat(flags).contains("-XX:+Use" + collector + "GC", "-XX:MaxRAMPercentage=" + share);
    assertThat(flags.contains("-XX:TieredStopAtLevel=1")).isEqualTo(collector.equals("Serial"));
  }

  @Test
  void theSizeCanBeChosen() throws Exception {
    environment.put("AFTERACK_SIZE", "fleet");
    assertThat(run("serve", "--admin", "a:1").out()).contains("-XX:+UseG1GC");

    environment.put("AFTERACK_SIZE", "huge");
    Run run = run("serve");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("AFTERACK_SIZE: huge (expected: small or fleet)");
  }

  @Test
  void makesAClassArchiveOnceForEachJar() throws Exception {
    Path made = directory.resolve("made");
    write(
        directory.resolve("a jdk/bin/java"),
        """
      #!/bin/sh
      for flag; do
        case $flag in -XX:ArchiveClassesAtExit=*) echo classes | tee -a made >"${flag#*=}" ;; esac
      done
      printf '%s\\n' "$@"
      """);
    run("--version");
    ageEverything();

    assertThat(run("check").out()).anyMatch(flag -> flag.startsWith("-XX:SharedArchiveFile="));
    run("check");
    assertThat(made).content().hasLineCount(1);

    ageEverything();
    write(clone.resolve("alerts/src/main/Source.java"), "changed");
    run("check");
    assertThat(made).content().hasLineCount(2);
  }

  @Test
  void namesAWrongJavaHome() throws Exception {
    environment.put("JAVA_HOME", clone.toString());
    Run run = run("check");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("JAVA_HOME: " + clone + " (expected:");
  }

  private Run run(String... arguments) throws IOException, InterruptedException {
    var command = new ArrayList<>(List.of(link.toString()));
    command.addAll(List.of(arguments));
    Path input = Files.writeString(directory.resolve("input"), "input\n");
    var builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().putAll(environment);
    Process process = builder.redirectInput(input.toFile()).start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out.lines().toList(), err);
  }

  private void ageEverything() throws IOException {
    FileTime earlier = FileTime.from(Instant.now().minusSeconds(60));
    try (Stream<Path> files = Files.walk(clone)) {
      for (Path file : files.toList()) {
        Files.setLastModifiedTime(file, earlier);
      }
    }
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}
