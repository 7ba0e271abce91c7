package dev.afterack.alerts;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When alerts fire, and where they go.
 *
 * @param fireAfter the config's {@code for}: how long a problem lasts before it fires
 * @param resolveAfter how long it is gone before it resolves
 * @param repeat how often a receiver is reminded of what still fires; zero for never
 * @param groupWait problems that start within this time of each other share a notification
 * @param splitBy the proxy labels for whose values one problem gives separate alerts
 * @param unknownShare the share of {@code unknown} proxies that is an alert: above 0, at most 1
 * @param dashboardUrl where users reach the dashboard, for links; null if not known
 */
public record AlertSettings(
    Duration fireAfter,
    Duration resolveAfter,
    Duration repeat,
    Duration groupWait,
    List<String> splitBy,
    double unknownShare,
    List<AlertRoute> routes,
    @Nullable String dashboardUrl) {
  public static final Duration DEFAULT_FOR = Duration.ofSeconds(30);
  public static final Duration DEFAULT_REPEAT = Duration.ofHours(4);
  public static final double DEFAULT_UNKNOWN_SHARE = 0.25;

  private static final Duration SECOND_READ = Duration.ofSeconds(5);

  public AlertSettings {
    if (!(unknownShare > 0 && unknownShare <= 1)) {
      throw new IllegalArgumentException(
          unknownShare + " (expected: a share above 0 and at most 1)");
    }
    splitBy = List.copyOf(splitBy);
    routes = List.copyOf(routes);
  }

  /** Long enough for one push to be seen on every proxy, and confirmed by a second read. */
  public static Duration defaultGroupWait(Duration interval) {
    return interval.plus(interval.compareTo(SECOND_READ) < 0 ? interval : SECOND_READ);
  }
}
