package dev.afterack.model.analysis;

import dev.afterack.model.check.Scene;
import dev.afterack.model.evidence.EnvoyProcess;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * Whether Envoy has stopped its listeners. After {@code /drain_listeners}, {@code /ready} still
 * says LIVE.
 */
public final class StoppedListeners {
  public static final List<String> STATS = List.of("^listener_manager\\.listener_stopped$");

  private static final Function<Scene, Boolean> ANALYSIS = StoppedListeners::judge;
  private static final String INHERITED = "stops/inherited";
  private static final Duration HAND_OVER = Duration.ofMinutes(1);

  private StoppedListeners() {}

  public static boolean any(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  /**
   * After a hot restart, the new process adds the old one's counters to its own, and the old one
   * stops its listeners. So the first stops that it shows are not its own.
   */
  private static boolean judge(Scene scene) {
    EnvoyProcess process = scene.admin().process();
    long stops = scene.counters().value("listener_manager.listener_stopped");
    if (stops == 0 || process.restartEpoch() == 0) {
      return stops > 0;
    }
    String noted = scene.notes().get(INHERITED);
    boolean handingOver =
        scene.admin().readAt().isBefore(scene.admin().processStart().plus(HAND_OVER));
    long inherited = noted == null || handingOver ? stops : Long.parseLong(noted);
    scene.notes().keep(INHERITED, Long.toString(inherited));
    return stops > inherited;
  }
}
