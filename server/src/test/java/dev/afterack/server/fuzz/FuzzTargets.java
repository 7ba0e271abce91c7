package dev.afterack.server.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import com.google.common.primitives.Bytes;
import dev.afterack.collector.content.Contents;
import dev.afterack.collector.saved.SavedFiles;
import dev.afterack.collector.saved.SavedProxy;
import dev.afterack.collector.saved.UnusableFileException;
import dev.afterack.collector.targets.TargetsFile;
import dev.afterack.collector.wire.AdminParsers;
import dev.afterack.collector.wire.AnswerParser;
import dev.afterack.collector.wire.MalformedAnswerException;
import dev.afterack.model.HealthModel;
import dev.afterack.model.Memory;
import dev.afterack.model.Proxy;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.gates.Gate;
import dev.afterack.server.cli.AfterackCommand;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.Flags;
import dev.afterack.server.config.Settings;
import dev.afterack.server.config.Sources;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What {@code server/fuzz.sh} hands to Jazzer. A target returns whether it got a result, and throws
 * for anything but that or a clear refusal.
 */
public final class FuzzTargets {
  private static final Pattern PATH_ELSEWHERE =
      Pattern.compile("(?<!\\w|\\w:|\\w:/)/|\\.\\.|[\\\\\\x00]");

  private static final byte[] DUMP = resource("fuzz/dump/dump.json");
  private static final byte[] STATS = resource("fuzz/stats/stats.txt");
  private static final byte[] CLUSTERS = resource("fuzz/clusters/clusters.json");
  private static final byte[] CERTS = resource("fuzz/certs/certs.json");
  private static final TreeEdits DUMP_EDITS = new TreeEdits(DUMP);
  private static final TreeEdits SNAPSHOT_EDITS =
      new TreeEdits(resource("cli/snapshot-format-1.json"));
  private static final List<String> GATES =
      List.of(
          "traffic?resource=listener/web",
          "effective?resource=route/main&contains=shop",
          "certificate?secret=cert&serial=1b2c&serverName=shop.test");

  private static final List<String> CHOSEN =
      List.of(System.getProperty("targets", "").split(" ", -1));
  private static final Map<String, Integer> RUNS = new TreeMap<>();
  private static @Nullable FuzzTargets running;

  private final Path file;
  private final List<Proxy> fleet = assess(Bytes.concat(DUMP, STATS, CLUSTERS, CERTS));

  /** Files are written into this directory. */
  FuzzTargets(Path scratch) {
    file = scratch.resolve("input");
  }

  /** Jazzer's entry point. The first line names the target, so that one JVM serves them all. */
  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    int end = Bytes.indexOf(input, (byte) '\n');
    String target = new String(input, 0, Math.max(0, end), ISO_8859_1);
    if (!CHOSEN.contains(target)) {
      return;
    }
    if (running == null) {
      running = new FuzzTargets(Path.of(""));
    }
    RUNS.merge(target, 1, Integer::sum);
    running.run(target, Arrays.copyOfRange(input, end + 1, input.length));
  }

  /** Jazzer calls it at the end. */
  public static void fuzzerTearDown() {
    System.err.println("Runs by target: " + RUNS);
  }

  boolean run(String target, byte[] input) throws IOException {
    AdminParsers parsers = new AdminParsers(new Contents());
    return switch (target) {
      case "dump" -> {
        parse(parsers::configDump, input);
        yield check(input);
      }
      case "dump-edits" -> {
        byte[] dump = DUMP_EDITS.apply(input);
        parse(parsers::configDump, dump);
        yield check(Bytes.concat(dump, new byte[] {'\n'}, STATS, CLUSTERS, CERTS));
      }
      case "stats" -> {
        parse(() -> parsers.stats(name -> true, List.of()), input);
        parse(
            () -> parsers.statsAgain(Stats.of(Map.of("server.state", 0L), Map.of()), Map.of()),
            input);
        yield check(Bytes.concat(DUMP, input));
      }
      case "clusters" -> {
        parse(parsers::hosts, input);
        parse(parsers::hostsFromText, input);
        yield check(Bytes.concat(DUMP, input));
      }
      case "certs" -> {
        parse(parsers::certs, input);
        yield check(Bytes.concat(DUMP, input));
      }
      case "snapshot-edits" -> checkSnapshot(Files.write(file, SNAPSHOT_EDITS.apply(input)));
      case "gates" -> ask(new String(input, UTF_8), fleet);
      case "config" -> readConfig(input);
      case "targets" -> {
        Files.write(file, input);
        yield refusable(() -> TargetsFile.read(file)) != null;
      }
      default -> throw new IllegalArgumentException("no such target: " + target);
    };
  }

  /** As from a live proxy, whose answer must give the same however it is cut into packets. */
  private static <T> void parse(Supplier<AnswerParser<T>> parsers, byte[] input) {
    T whole = parse(parsers.get(), input, Math.max(1, input.length));
    T inPieces = parse(parsers.get(), input, 7);
    if (!Objects.equals(whole, inPieces)) {
      throw new AssertionError("whole: " + whole + ", in pieces: " + inPieces);
    }
  }

  private static <T> @Nullable T parse(AnswerParser<T> parser, byte[] input, int piece) {
    try {
      for (int at = 0; at < input.length; at += piece) {
        parser.feed(input, at, Math.min(piece, input.length - at));
      }
      return parser.finish();
    } catch (MalformedAnswerException e) {
      return null;
    }
  }

  private static boolean check(byte[] saved) {
    try {
      List<Proxy> proxies = assess(saved);
      GATES.forEach(gate -> ask(gate, proxies));
      return true;
    } catch (UnusableFileException e) {
      return false;
    }
  }

  private static List<Proxy> assess(byte[] saved) {
    List<Proxy> proxies = new ArrayList<>();
    for (SavedProxy proxy :
        SavedFiles.read(List.of("-"), new ByteArrayInputStream(saved)).proxies()) {
      SavedProxy.Look look = proxy.looks().get(0);
      proxies.add(
          new Proxy(
              proxy.id(),
              Map.of("app", "shop"),
              HealthModel.assess(Memory.EMPTY, look.evidence(), Settings.DEFAULT_POLICY, look.at())
                  .assessment()));
    }
    return proxies;
  }

  /** Through the command, which is where a snapshot that was edited is told from a bug. */
  private static boolean checkSnapshot(Path snapshot) {
    StringWriter err = new StringWriter();
    int code =
        AfterackCommand.run(
            new PrintWriter(Writer.nullWriter()),
            new PrintWriter(err),
            "check",
            "--format=json",
            snapshot.toString());
    if (err.toString().contains("\tat ")) {
      throw new AssertionError(err);
    }
    return code != 2;
  }

  private static boolean ask(String request, List<Proxy> proxies) {
    String[] parts = request.split("[?&]", -1);
    Map<String, List<String>> parameters = new HashMap<>();
    for (String part : List.of(parts).subList(1, parts.length)) {
      String[] pair = part.split("=", 2);
      parameters
          .computeIfAbsent(pair[0], name -> new ArrayList<>())
          .add(pair.length > 1 ? pair[1] : "");
    }
    Gate gate = refusable(() -> Gate.named(parts[0], parameters));
    if (gate != null) {
      gate.decide(proxies, Instant.EPOCH, null);
    }
    return gate != null;
  }

  /** A config that may name a file outside the scratch directory is passed over. */
  private boolean readConfig(byte[] input) throws IOException {
    if (PATH_ELSEWHERE.matcher(new String(input, ISO_8859_1)).find()) {
      return false;
    }
    Flags flags =
        new Flags(
            Files.write(file, input),
            new Sources(List.of(), null, List.of()),
            null,
            null,
            null,
            null);
    try {
      Settings.resolve(flags, Map.of("TOKEN", "a-token-for-the-fuzzer"));
      return true;
    } catch (BadInputException e) {
      return false;
    }
  }

  /** Null if it is refused with what was expected, which a stray exception does not say. */
  private static <T> @Nullable T refusable(Supplier<T> reader) {
    try {
      return reader.get();
    } catch (IllegalArgumentException e) {
      if (String.valueOf(e.getMessage()).contains("(expected: ")) {
        return null;
      }
      throw e;
    }
  }

  static byte[] resource(String name) {
    try {
      return Resources.toByteArray(Resources.getResource("dev/afterack/server/" + name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
