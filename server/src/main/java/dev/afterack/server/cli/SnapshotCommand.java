package dev.afterack.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.afterack.collector.saved.Snapshot;
import dev.afterack.server.Terminal;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.Settings;
import dev.afterack.server.config.Sources;
import dev.afterack.server.config.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code afterack snapshot}. */
@Command(
    name = "snapshot",
    description = "Save a redacted bundle of live proxies, which `afterack check FILE` reads.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:saved",
      "2:bad usage, or the file cannot be written",
      "3:a proxy or source gave no answer; what the others gave is saved"
    })
final class SnapshotCommand implements Callable<Integer> {
  private static final String STANDARD_OUTPUT = "-";
  private static final DateTimeFormatter DEFAULT_NAME =
      DateTimeFormatter.ofPattern("'afterack-snapshot-'yyyyMMdd-HHmmss'.json.gz'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  @Mixin final SourceOptions sourceOptions = new SourceOptions();

  @Option(
      names = {"--output", "-o"},
      paramLabel = "FILE|-",
      description =
          "Packed with gzip if the name ends in .gz. Default: afterack-snapshot-TIME.json.gz.")
  String output = DEFAULT_NAME.format(Instant.now());

  @Option(
      names = "--keep-digests",
      description =
          "Keep the live digests of resources with redacted values too. A reader can then test guesses at a weak secret.")
  boolean keepDigests;

  @Spec @Nullable CommandSpec spec;

  @Override
  public Integer call() throws InterruptedException {
    Path config = sourceOptions.configFile();
    Sources sources =
        SourceOptions.requireAny(
            Settings.sources(config, sourceOptions.sources(), System.getenv()));
    Path file =
        output.equals(STANDARD_OUTPUT)
            ? null
            : writable(SourceOptions.read("--output", output, Values::path));
    LookRecorder recorder = new LookRecorder();
    CheckResult result =
        LiveCheck.run(sources, Settings.checkPolicy(config, System.getenv()), recorder);
    CommandLine line = Objects.requireNonNull(spec).commandLine();
    List<String> silent = new ArrayList<>(result.unread());
    result.proxies().stream()
        .filter(watched -> watched.assessment().evidenceAt() == null)
        .forEach(watched -> silent.add(watched.assessment().reason()));
    silent.forEach(why -> line.getErr().println("afterack: " + Terminal.escape(why)));
    long read =
        result.proxies().stream()
            .filter(watched -> watched.assessment().evidenceAt() != null)
            .count();
    if (read == 0) {
      line.getErr().println("afterack: no proxy was read, so nothing is saved");
      return ExitCode.CANNOT_TELL;
    }
    try {
      save(recorder.snapshotOf(result), file, line.getOut());
    } catch (IOException e) {
      throw new BadInputException("--output: " + output + ": cannot be written: " + e.getMessage());
    }
    if (file != null) {
      line.getErr()
          .println(
              Terminal.escape(
                  "Saved " + read + (read == 1 ? " proxy to " : " proxies to ") + file + "."));
    }
    return silent.isEmpty() ? ExitCode.PASSES : ExitCode.CANNOT_TELL;
  }

  private static Path writable(Path file) {
    Path directory = file.toAbsolutePath().getParent();
    if (directory == null || Files.isDirectory(file)) {
      throw new BadInputException("--output: " + file + ": a directory (expected: a file)");
    }
    if (!Files.isWritable(Files.exists(file) ? file : directory)) {
      throw new BadInputException(
          "--output: " + file + " (expected: a writable file, in a directory that exists)");
    }
    return file;
  }

  /** An earlier file of that name stays until the new one is whole. */
  private void save(Snapshot snapshot, @Nullable Path file, PrintWriter out) throws IOException {
    if (file == null) {
      snapshot.write(out, keepDigests);
      if (out.checkError()) {
        throw new IOException("standard output is closed or full");
      }
    } else if (Files.isSymbolicLink(file) || (Files.exists(file) && !Files.isRegularFile(file))) {
      write(snapshot, file);
    } else {
      Path draft =
          Files.createTempFile(
              Objects.requireNonNull(file.toAbsolutePath().getParent()), ".afterack-", ".part");
      try {
        write(snapshot, draft);
        Files.move(draft, file, StandardCopyOption.REPLACE_EXISTING);
      } finally {
        Files.deleteIfExists(draft);
      }
    }
  }

  private void write(Snapshot snapshot, Path file) throws IOException {
    try (OutputStream bytes = Files.newOutputStream(file);
        Writer text =
            new OutputStreamWriter(
                output.endsWith(".gz") ? new GZIPOutputStream(bytes) : bytes, UTF_8)) {
      snapshot.write(text, keepDigests);
    }
  }
}
