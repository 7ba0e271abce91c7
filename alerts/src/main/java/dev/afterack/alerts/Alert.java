package dev.afterack.alerts;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.Word;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One problem across the fleet, as a receiver is told of it. Its texts come from proxies and users:
 * a receiver must escape them.
 *
 * @param id the same for the same code, resource and labels, across restarts and recurrences
 * @param code a finding code, {@link #PROXIES_UNKNOWN} or {@link #SOURCE_FAILING}
 * @param resource {@link ResourceKey#PROXY} where no resource is at fault, or {@link #MANY}
 * @param labels the values of the labels that alerts are split by
 * @param message what broke, and what traffic gets
 * @param affected how many proxies have it; once it is gone, the most that had it
 * @param total of how many proxies with these labels
 * @param proxies the first {@link #MAX_PROXIES} ids of the affected ones
 * @param endsAt null while it fires
 * @param link its page in the dashboard; null if the dashboard's address is not known
 */
public record Alert(
    String id,
    String code,
    ResourceKey resource,
    Map<String, String> labels,
    Severity severity,
    String message,
    String fix,
    int affected,
    int total,
    List<String> proxies,
    Instant startsAt,
    @Nullable Instant endsAt,
    @Nullable String link) {
  /** The code of the alert on a large share of proxies without fresh evidence. */
  public static final String PROXIES_UNKNOWN = "proxies-unknown";

  /** The code of the alert on a source that fails, other than an admin API or CSDS. */
  public static final String SOURCE_FAILING = "source-failing";

  /** The subject of an alert that stands for the problems beyond the limit of one code. */
  public static final ResourceKey MANY = new ResourceKey(ResourceType.PROXY, "*");

  public static final int MAX_PROXIES = 10;

  public static final Comparator<Alert> WORST_FIRST =
      Comparator.comparing(Alert::status)
          .thenComparing(Alert::severity)
          .thenComparing(Comparator.comparingInt(Alert::affected).reversed())
          .thenComparing(Alert::code)
          .thenComparing(Alert::resource)
          .thenComparing(Alert::id);

  /** Whether the problem lasts. */
  public enum Status implements Word {
    FIRING,
    RESOLVED
  }

  public Alert {
    labels = Collections.unmodifiableMap(new TreeMap<>(labels));
    proxies = List.copyOf(proxies);
  }

  public Status status() {
    return endsAt == null ? Status.FIRING : Status.RESOLVED;
  }

  /** Such as {@code config-rejected: cluster "shop" on 3 of 120 proxies (zone=a)}. */
  public String title() {
    String subject =
        resource.equals(MANY)
            ? ": many more"
            : resource.equals(ResourceKey.PROXY) ? "" : ": " + resource.described();
    String reach =
        total == 0 ? "" : " on " + affected + " of " + total + (total == 1 ? " proxy" : " proxies");
    String split =
        labels.entrySet().stream()
            .map(label -> label.getKey() + "=" + label.getValue())
            .collect(Collectors.joining(", "));
    return code + subject + reach + (split.isEmpty() ? "" : " (" + split + ")");
  }
}
