package dev.afterack.server.fleet;

import dev.afterack.collector.targets.Target;
import dev.afterack.collector.targets.TargetsFile;
import dev.afterack.collector.targets.TargetsWatch;
import dev.afterack.server.config.BadInputException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Watches the targets file, and shows it among the sources. */
final class TargetsFileSource implements AutoCloseable {
  private final FleetView view;
  private final Journal journal;
  private final TargetsWatch watch;
  private SourceStatus status;

  TargetsFileSource(
      Path file,
      Duration interval,
      Consumer<List<Target>> onChange,
      FleetView view,
      Journal journal) {
    this.view = view;
    this.journal = journal;
    this.status =
        new SourceStatus(
            SourceStatus.Kind.TARGETS_FILE, file.toString(), null, null, Instant.now());
    view.putSource(status);
    this.watch =
        TargetsWatch.start(
            file,
            interval,
            targets -> {
              onChange.accept(targets);
              report(null);
            },
            this::report);
  }

  /** At the start there is no last good list to fall back on. */
  static List<Target> read(Path file) {
    try {
      return TargetsFile.read(file);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(String.valueOf(e.getMessage()));
    }
  }

  private synchronized void report(@Nullable String problem) {
    boolean changed = !Objects.equals(problem, status.error());
    Instant lastSuccessAt = problem == null ? Instant.now() : status.lastSuccessAt();
    status = new SourceStatus(status.kind(), status.address(), null, problem, lastSuccessAt);
    view.putSource(status);
    if (changed) {
      journal.sourceChanged(status);
    }
  }

  @Override
  public void close() {
    watch.close();
  }
}
