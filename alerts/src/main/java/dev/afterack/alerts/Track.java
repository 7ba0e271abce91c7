package dev.afterack.alerts;

import dev.afterack.alerts.Observation.Hush;
import dev.afterack.model.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The life of one alert in one lane: pending, firing, resolving, and remembered as resolved. */
final class Track {

  /**
   * What the lane's receiver was last told.
   *
   * @param groups one, unless it paged again while the store could not be read
   */
  record Told(List<String> groups, Severity severity, Instant at) {}

  /** What is stored. */
  record Saved(
      String lane,
      Alert alert,
      boolean fired,
      boolean initial,
      boolean owed,
      int recurrences,
      @Nullable Told told) {}

  private final AlertKey key;
  private boolean initial;
  private final int recurrences;
  private Alert alert;

  /** As it was on the most proxies. A recovery's last proxy says little about what happened. */
  private Alert widest;

  private boolean fired;

  /** Whether the receiver has yet to hear that it fires, or that it still does after a silence. */
  private boolean owed;

  private @Nullable Told told;
  private List<String> holders;
  private List<String> silences = List.of();
  private Hush hush = Hush.NONE;
  private Instant countedFrom;
  private @Nullable Instant worseSince;
  private Instant risenAt;
  private @Nullable Instant goneAt;
  private @Nullable Instant seenAt;

  Track(Saved saved) {
    alert = saved.alert();
    widest = alert;
    key = AlertKey.of(alert);
    fired = saved.fired();
    initial = saved.initial();
    owed = saved.owed();
    recurrences = saved.recurrences();
    told = saved.told();
    holders = alert.proxies();
    countedFrom = alert.startsAt();
    risenAt = alert.startsAt();
  }

  /** A pending alert, to be filled in by {@link #observe}. */
  static Track begin(AlertKey key, boolean initial, @Nullable Track resolvedLately, Instant now) {
    Alert blank =
        new Alert(
            key.id(),
            key.code(),
            key.resource(),
            key.labels(),
            Severity.INFO,
            "",
            "",
            0,
            0,
            List.of(),
            now,
            null,
            null);
    int recurrences =
        resolvedLately == null
            ? 0
            : Math.min(resolvedLately.recurrences + 1, FlapDamping.MAX_RECURRENCES);
    return new Track(new Saved("", blank, false, initial, false, recurrences, null));
  }

  void observe(Observation observation, int total, AlertSettings settings, Instant now) {
    boolean seenBefore = wasSeen() && goneAt == null;
    seenAt = now;
    goneAt = null;
    hush = observation.hush();
    silences = observation.silences();
    initial = initial && hush == Hush.NONE;
    List<String> sample =
        seenBefore && holders.equals(observation.proxies())
            ? alert.proxies()
            : observation.proxies().stream().sorted().limit(Alert.MAX_PROXIES).toList();
    holders = observation.proxies();
    alert =
        new Alert(
            alert.id(),
            key.code(),
            key.resource(),
            key.labels(),
            severity(observation.severity(), settings, now),
            observation.message(),
            observation.fix(),
            holders.size(),
            holders.isEmpty() ? 0 : total,
            sample,
            alert.startsAt(),
            null,
            DashboardLinks.of(key, settings));
    widest = alert.affected() >= widest.affected() ? alert : widest;
    fired = fired || !now.isBefore(alert.startsAt().plus(settings.fireAfter()));
    if (hush == Hush.HELD) {
      // What an outage caused gets the time to heal after it: one poll at least.
      Duration shortfall = settings.groupWait().minus(settings.fireAfter());
      countedFrom = shortfall.isNegative() ? now : now.plus(shortfall);
    }
    if (told == null) {
      owed = isLoud() && !now.isBefore(countedFrom.plus(settings.fireAfter()));
    } else if (hush == Hush.SILENCED) {
      owed = true;
    }
  }

  /** Once it has fired, a rise must last like a new alert, and a fall is not followed. */
  private Severity severity(Severity observed, AlertSettings settings, Instant now) {
    if (!fired) {
      return observed;
    }
    if (observed.compareTo(alert.severity()) >= 0) {
      worseSince = null;
      return alert.severity();
    }
    worseSince = worseSince == null ? now : worseSince;
    if (now.isBefore(worseSince.plus(settings.fireAfter()))) {
      return alert.severity();
    }
    worseSince = null;
    risenAt = now;
    return observed;
  }

  void miss(Instant now) {
    if (goneAt == null) {
      goneAt = now;
      worseSince = null;
      holders = List.of();
      alert = atItsWidest(alert.startsAt(), null);
    }
  }

  /** When its quiet period ends; null while it is there. */
  @Nullable Instant resolvesAt(AlertSettings settings) {
    return goneAt == null ? null : goneAt.plus(FlapDamping.quietPeriod(settings, recurrences));
  }

  boolean isForgotten(AlertSettings settings, Instant now) {
    return alert.endsAt() != null && now.isAfter(alert.endsAt().plus(FlapDamping.memory(settings)));
  }

  void resolve(Instant now) {
    alert = atItsWidest(alert.startsAt(), now);
    told = null;
    owed = false;
  }

  /** The clock has stepped. The start moves too, or the alert could end before it began. */
  void shift(Duration step) {
    alert = atItsWidest(alert.startsAt().plus(step), alert.endsAt());
    countedFrom = countedFrom.plus(step);
    risenAt = risenAt.plus(step);
    worseSince = worseSince == null ? null : worseSince.plus(step);
    goneAt = goneAt == null ? null : goneAt.plus(step);
    seenAt = seenAt == null ? null : seenAt.plus(step);
    told = told == null ? null : new Told(told.groups(), told.severity(), told.at().plus(step));
  }

  private Alert atItsWidest(Instant startsAt, @Nullable Instant endsAt) {
    return new Alert(
        alert.id(),
        alert.code(),
        alert.resource(),
        alert.labels(),
        alert.severity(),
        widest.message(),
        widest.fix(),
        widest.affected(),
        widest.total(),
        widest.proxies(),
        startsAt,
        endsAt,
        alert.link());
  }

  void tell(List<String> groups, Instant now) {
    told = new Told(groups, alert.severity(), now);
    owed = hush == Hush.SILENCED;
  }

  /** Takes over the pages of the same alert from a store that could be read only late. */
  void inherit(Told earlier) {
    told =
        told == null
            ? earlier
            : new Told(
                Stream.concat(earlier.groups().stream(), told.groups().stream()).toList(),
                told.severity(),
                told.at());
  }

  void oweReminder() {
    owed = owed || told != null;
  }

  Saved save(String lane) {
    return new Saved(lane, alert, fired, initial, owed, recurrences, told);
  }

  /** Changes when it must be stored again. Counts and texts alone are not worth a write. */
  List<?> version() {
    return Arrays.asList(
        alert.startsAt(), alert.endsAt(), alert.severity(), alert.proxies(), fired, owed, told);
  }

  CurrentAlert current(List<String> receivers) {
    CurrentAlert.State state;
    if (!fired) {
      state = CurrentAlert.State.PENDING;
    } else if (goneAt != null) {
      state = CurrentAlert.State.RESOLVING;
    } else if (hush == Hush.SILENCED) {
      state = CurrentAlert.State.SILENCED;
    } else {
      state = hush == Hush.HELD ? CurrentAlert.State.HELD : CurrentAlert.State.FIRING;
    }
    return new CurrentAlert(alert, state, recurrences > 0, silences, receivers);
  }

  AlertKey key() {
    return key;
  }

  Alert alert() {
    return alert;
  }

  List<String> holders() {
    return holders;
  }

  List<String> groups() {
    return told == null ? List.of() : told.groups();
  }

  /** From when it must last, before it is sent. */
  Instant countedFrom() {
    return countedFrom;
  }

  Instant risenAt() {
    return risenAt;
  }

  boolean hasFired() {
    return fired;
  }

  /** Whether it was there from the start, and nothing has kept it back since. */
  boolean isInitial() {
    return initial;
  }

  /** False for one that was restored, until it is observed. */
  boolean wasSeen() {
    return seenAt != null;
  }

  boolean wasSeenSince(Instant time) {
    return seenAt != null && goneAt == null && seenAt.isAfter(time);
  }

  boolean isRouted() {
    return hush != Hush.REROUTED;
  }

  /** Whether it is there, and nothing keeps it from notifying. */
  boolean isLoud() {
    return wasSeen() && goneAt == null && hush == Hush.NONE;
  }

  boolean needsPage() {
    return told == null && owed;
  }

  boolean needsEscalation() {
    return told != null && isLoud() && alert.severity().compareTo(told.severity()) < 0;
  }

  boolean needsReminder(AlertSettings settings, Instant now) {
    return told != null
        && isLoud()
        && (owed
            || (!settings.repeat().isZero() && !now.isBefore(told.at().plus(settings.repeat()))));
  }
}
