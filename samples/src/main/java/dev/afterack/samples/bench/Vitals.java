package dev.afterack.samples.bench;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.afterack.samples.bench.Level.Measure;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.TestBedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a running Afterack holds at one moment. */
record Vitals(Map<Measure, Long> figures, Map<String, Long> heapByClass) {
  private static final Measure HEAP = new Measure("Live heap, KiB", 512, 0);
  private static final Measure THREADS = new Measure("Threads", 2, 0);
  private static final Measure DESCRIPTORS = new Measure("Descriptors", 5, 0);
  private static final Measure SERIES = new Measure("Metric series", 0, 10);
  private static final Measure FILE = new Measure("Database file, KiB", 0, 20);
  private static final Pattern HISTOGRAM_LINE =
      Pattern.compile("(?m)^ *\\d+: +\\d+ +(\\d+) +(\\S+)");
  private static final int CLASSES_SHOWN = 5;

  /** The database is copied to {@code scratch}, since Afterack has it locked. */
  static Vitals of(Served afterack, Path scratch) {
    Map<String, Long> heap = liveHeap(afterack.process().pid());
    Path file = afterack.data().resolve("history.mv.db");
    Map<Measure, Long> figures = new LinkedHashMap<>();
    figures.put(HEAP, heap.values().stream().mapToLong(Long::longValue).sum() >> 10);
    figures.put(THREADS, afterack.usage().threads());
    figures.put(DESCRIPTORS, afterack.usage().descriptors());
    figures.put(
        SERIES,
        new AfterackApi(afterack.uri())
            .get("/metrics")
            .body()
            .lines()
            .filter(line -> !line.startsWith("#"))
            .count());
    figures.put(FILE, file.toFile().length() >> 10);
    rowsOfCopy(file, scratch)
        .forEach((table, rows) -> figures.put(new Measure("Rows of " + table, 5, 20), rows));
    return new Vitals(figures, heap);
  }

  long figure(Measure measure) {
    return Objects.requireNonNull(figures.get(measure));
  }

  String brief() {
    long rows =
        figures.entrySet().stream()
            .filter(figure -> figure.getKey().name().startsWith("Rows"))
            .mapToLong(Map.Entry::getValue)
            .sum();
    return "heap %d KiB, %d threads, %d descriptors, %d series, %d rows in %d KiB"
        .formatted(
            figure(HEAP), figure(THREADS), figure(DESCRIPTORS), figure(SERIES), rows, figure(FILE));
  }

  /** The classes that gained the most bytes, which is where to look for a leak. */
  Map<String, Long> grownSince(Vitals earlier) {
    Map<String, Long> most = new LinkedHashMap<>();
    heapByClass.entrySet().stream()
        .map(
            now ->
                Map.entry(
                    now.getKey(),
                    now.getValue() - earlier.heapByClass.getOrDefault(now.getKey(), 0L)))
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(CLASSES_SHOWN)
        .forEach(gain -> most.put(gain.getKey(), gain.getValue()));
    return most;
  }

  /** A histogram begins with a full collection. */
  private static Map<String, Long> liveHeap(long pid) {
    String histogram =
        Programs.run(
            Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
            "-J-XX:TieredStopAtLevel=1",
            Long.toString(pid),
            "GC.class_histogram");
    Map<String, Long> bytes = new HashMap<>();
    for (Matcher line = HISTOGRAM_LINE.matcher(histogram); line.find(); ) {
      bytes.merge(line.group(2), Long.parseLong(line.group(1)), Long::sum);
    }
    if (bytes.isEmpty()) {
      throw new TestBedException("jcmd gave no histogram:\n" + histogram);
    }
    return bytes;
  }

  /** A copy that a write ran into is made again. */
  private static Map<String, Long> rowsOfCopy(Path file, Path scratch) {
    AtomicReference<String> trouble = new AtomicReference<>("it kept changing");
    return Await.value(
        () -> "a whole copy of the database: " + trouble.get(),
        () -> {
          try {
            Path copy = Files.copy(file, scratch.resolve("copy.mv.db"), REPLACE_EXISTING);
            return Files.mismatch(file, copy) < 0
                ? Optional.of(rows(scratch.resolve("copy")))
                : Optional.empty();
          } catch (IOException | SQLException e) {
            trouble.set(e.toString());
            return Optional.empty();
          }
        });
  }

  private static Map<String, Long> rows(Path database) throws SQLException {
    Map<String, Long> rows = new TreeMap<>();
    try (Connection connection =
            DriverManager.getConnection(
                "jdbc:h2:" + database + ";IFEXISTS=TRUE;MAX_COMPACT_TIME=0;TRACE_LEVEL_FILE=0");
        ResultSet tables = connection.getMetaData().getTables(null, "PUBLIC", null, null);
        Statement statement = connection.createStatement()) {
      while (tables.next()) {
        String table = tables.getString("TABLE_NAME");
        try (ResultSet count = statement.executeQuery("SELECT COUNT(*) FROM \"" + table + '"')) {
          count.next();
          rows.put(table.toLowerCase(Locale.ROOT), count.getLong(1));
        }
      }
    }
    return rows;
  }
}
