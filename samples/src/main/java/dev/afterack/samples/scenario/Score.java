package dev.afterack.samples.scenario;

import dev.afterack.samples.testbed.Envoy;
import java.util.List;

/**
 * What each way of watching said about one scenario, at its last broken or quiet checkpoint.
 *
 * @param ackStatus the proxy's {@code sync} with CSDS, which is all that ACKs would tell
 * @param ready the status of {@code /ready}; 0 if it did not answer, and -1 for a gRPC application,
 *     which has none
 * @param adminAlone the codes of the errors and warnings from admin data alone
 * @param withCsds the same with CSDS
 */
public record Score(String ackStatus, int ready, List<String> adminAlone, List<String> withCsds) {

  /** Of several proxies, the one that looks worst counts for each column. */
  static Score of(Story story, List<ProxyView> adminAlone, List<ProxyView> withCsds) {
    String ackStatus =
        withCsds.stream()
            .map(proxy -> proxy.field("sync").asText())
            .filter(Score::isAlarming)
            .findFirst()
            .orElse("acked");
    int ready =
        story.envoys().stream()
            .mapToInt(Score::ready)
            .filter(status -> status != 200)
            .findFirst()
            .orElse(story.envoys().isEmpty() ? -1 : 200);
    return new Score(ackStatus, ready, alarms(adminAlone), alarms(withCsds));
  }

  public boolean ackStatusAlarms() {
    return isAlarming(ackStatus);
  }

  private static boolean isAlarming(String sync) {
    return !sync.equals("acked") && !sync.equals("unknown");
  }

  private static int ready(Envoy envoy) {
    try {
      return envoy.admin().get("/ready").status();
    } catch (RuntimeException unreachable) {
      return 0;
    }
  }

  private static List<String> alarms(List<ProxyView> proxies) {
    return proxies.stream()
        .flatMap(proxy -> proxy.findings().stream())
        .filter(found -> found.isAlarm())
        .map(found -> found.code())
        .distinct()
        .toList();
  }
}
