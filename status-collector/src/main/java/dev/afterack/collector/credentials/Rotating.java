package dev.afterack.collector.credentials;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.afterack.collector.targets.TextFiles;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A value made from files that are replaced while Afterack runs. Contents are compared on a timer,
 * which sees through symlink swaps, for as long as the value is referred to. A change counts once
 * two reads agree and it parses, so a half-written file or half a pair keeps the last good value.
 */
public final class Rotating<T> {
  private static final Logger log = LoggerFactory.getLogger(Rotating.class);
  private static final long PERIOD_MILLIS = 500;
  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("afterack-rotation").setDaemon(true).build());

  /** The files' texts, or why there are none. */
  private record Reading(List<String> texts, @Nullable String problem) {}

  private final List<Path> files;
  private final Function<List<String>, T> parser;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private Reading previous;
  private Reading applied;
  private volatile T value;
  private volatile boolean broken;

  Rotating(List<Path> files, Function<List<String>, T> parser) {
    this.files = List.copyOf(files);
    this.parser = parser;
    List<String> texts = files.stream().map(TextFiles::read).toList();
    value = parser.apply(texts);
    previous = new Reading(texts, null);
    applied = previous;
  }

  /**
   * Reads the files now, and follows them.
   *
   * @param parser gets one text for each file, and complains with an {@link
   *     IllegalArgumentException} that quotes none of them
   * @throws IllegalArgumentException if they are unusable now
   */
  public static <T> Rotating<T> of(List<Path> files, Function<List<String>, T> parser) {
    Rotating<T> rotating = new Rotating<>(files, parser);
    if (!files.isEmpty()) {
      checkLater(new WeakReference<>(rotating));
    }
    return rotating;
  }

  /** The last good value. It never blocks, and is the same object until the files change. */
  public T get() {
    return value;
  }

  /** Whether the files have settled on something unusable, so that the value is an older one. */
  public boolean isBroken() {
    return broken;
  }

  /** The listener is called on the timer's thread, when the value changes or the files break. */
  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  private static void checkLater(WeakReference<Rotating<?>> reference) {
    Runnable step =
        () -> {
          Rotating<?> rotating = reference.get();
          if (rotating != null) {
            checkLater(reference);
            try {
              rotating.check();
            } catch (RuntimeException e) {
              log.error("Could not apply {}: {}", rotating.files, e.getClass().getName());
            }
          }
        };
    var unused = TIMER.schedule(step, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
  }

  void check() {
    Reading now = read();
    boolean settled = now.equals(previous);
    previous = now;
    if (settled && !now.equals(applied)) {
      applied = now;
      String problem = now.problem() != null ? now.problem() : adopt(now.texts());
      broken = problem != null;
      if (problem == null) {
        log.info("Read {} again", files);
      } else {
        log.warn("A credential changed, and cannot be used: {}", problem);
      }
      listeners.forEach(Runnable::run);
    }
  }

  private @Nullable String adopt(List<String> texts) {
    try {
      value = parser.apply(texts);
      return null;
    } catch (IllegalArgumentException e) {
      return String.valueOf(e.getMessage());
    }
  }

  private Reading read() {
    try {
      return new Reading(files.stream().map(TextFiles::read).toList(), null);
    } catch (IllegalArgumentException e) {
      return new Reading(List.of(), e.getMessage());
    }
  }
}
