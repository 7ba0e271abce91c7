package dev.afterack.collector.targets;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows a targets file. It compares contents on a timer, since file events and modification times
 * miss symlink swaps, network mounts and quick rewrites.
 */
public final class TargetsWatch implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(TargetsWatch.class);

  // A change counts once two reads in a row agree, so three reads fit it into one interval.
  private static final int READS_PER_INTERVAL = 3;

  /** The file's text, or why there is none. */
  private record Reading(String text, @Nullable String problem) {}

  private final Path file;
  private final Consumer<List<Target>> onChange;
  private final Consumer<@Nullable String> onProblem;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("afterack-targets").setDaemon(true).build());

  private @Nullable Reading previous;
  private @Nullable Reading applied;
  private @Nullable List<Target> targets;
  private @Nullable String problem;

  TargetsWatch(Path file, Consumer<List<Target>> onChange, Consumer<@Nullable String> onProblem) {
    this.file = file;
    this.onChange = onChange;
    this.onProblem = onProblem;
  }

  /**
   * Reads the file and calls one of the listeners before it returns; later calls come from the
   * watch's own thread, one at a time.
   *
   * @param onChange gets the first good list, and each that differs from the one before
   * @param onProblem gets why the file is unusable, while the last good list stands, and null once
   *     it is good again
   */
  public static TargetsWatch start(
      Path file,
      Duration interval,
      Consumer<List<Target>> onChange,
      Consumer<@Nullable String> onProblem) {
    TargetsWatch watch = new TargetsWatch(file, onChange, onProblem);
    watch.check();
    long period = Math.max(1, interval.toMillis() / READS_PER_INTERVAL);
    var unused =
        watch.timer.scheduleWithFixedDelay(
            watch::checkOrLog, period, period, TimeUnit.MILLISECONDS);
    return watch;
  }

  private void checkOrLog() {
    try {
      check();
    } catch (RuntimeException e) {
      logger.error("Could not apply {}; trying again", file, e);
    }
  }

  void check() {
    Reading now = read();
    // Half of a YAML list is a valid list, so a file that is still changing has to wait.
    boolean settled = previous == null || now.equals(previous);
    previous = now;
    if (settled && !now.equals(applied) && !timer.isShutdown()) {
      apply(now);
      applied = now;
    }
  }

  private Reading read() {
    try {
      return new Reading(TextFiles.read(file), null);
    } catch (IllegalArgumentException e) {
      return new Reading("", e.getMessage());
    }
  }

  private void apply(Reading reading) {
    if (reading.problem() != null) {
      report(reading.problem());
      return;
    }
    List<Target> listed;
    try {
      listed = TargetsFile.parse(file, reading.text());
    } catch (IllegalArgumentException e) {
      report(e.getMessage());
      return;
    }
    if (!listed.equals(targets)) {
      onChange.accept(listed);
      targets = listed;
    }
    report(null);
  }

  private void report(@Nullable String now) {
    if (!Objects.equals(now, problem)) {
      onProblem.accept(now);
      problem = now;
    }
  }

  @Override
  public void close() {
    timer.shutdown();
  }
}
