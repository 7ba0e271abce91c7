package dev.afterack.alerts;

import dev.afterack.alerts.Notification.Reason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/** Decides, for one lane at one moment, which alerts share a notification and when it goes. */
final class Pager {
  private final String receiver;
  private final AlertSettings settings;
  private final RandomGenerator random;
  private final Instant now;
  private final List<Notification> notifications = new ArrayList<>();

  Pager(String receiver, AlertSettings settings, RandomGenerator random, Instant now) {
    this.receiver = receiver;
    this.settings = settings;
    this.random = random;
    this.now = now;
  }

  static String newId(RandomGenerator random) {
    return String.format("%016x%016x", random.nextLong(), random.nextLong());
  }

  List<Notification> notifications() {
    return notifications;
  }

  /** Opens a group for what is due, once nothing that started with it is still pending. */
  void open(Collection<Track> tracks, Warmup warmup) {
    Map<Boolean, List<Track>> byInitial =
        tracks.stream()
            .filter(track -> track.groups().isEmpty() && (track.needsPage() || track.isLoud()))
            .collect(Collectors.partitioningBy(Track::isInitial));
    List<Track> initial = byInitial.getOrDefault(true, List.of());
    if (warmup.isDigestDue(settings, now) && initial.stream().allMatch(Track::needsPage)) {
      openGroup(Reason.DIGEST, initial);
    }
    List<Track> later = byInitial.getOrDefault(false, List.of());
    List<Track> due = later.stream().filter(Track::needsPage).toList();
    if (!due.isEmpty()) {
      Instant cutoff = earliest(due, Track::countedFrom).plus(settings.groupWait());
      if (!now.isBefore(cutoff)
          && later.stream()
              .allMatch(track -> track.needsPage() || track.countedFrom().isAfter(cutoff))) {
        openGroup(Reason.NEW, due);
      }
    }
  }

  /** Escalates, repeats and, if allowed, resolves the groups that are open. */
  void followUp(Collection<Track> tracks, boolean mayResolve) {
    Map<String, List<Track>> groups = new LinkedHashMap<>();
    for (Track track : tracks) {
      track
          .groups()
          .forEach(group -> groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(track));
    }
    if (mayResolve) {
      groups.values().forEach(this::resolveTogether);
    }
    Map<String, Reason> reasons = new LinkedHashMap<>();
    groups.forEach(
        (group, members) -> reasonFor(members).ifPresent(reason -> reasons.put(group, reason)));
    groups.forEach(
        (group, members) -> {
          Reason reason = reasons.get(group);
          if (reason != null) {
            send(group, reason, members);
            members.stream()
                .filter(member -> !isResolved(member))
                .forEach(member -> member.tell(member.groups(), now));
          }
        });
  }

  boolean isQuiet(Track track) {
    Instant resolvesAt = track.resolvesAt(settings);
    return resolvesAt != null && !now.isBefore(resolvesAt);
  }

  private void resolveTogether(List<Track> members) {
    List<Track> quiet = members.stream().filter(this::isQuiet).toList();
    if (hasWaitedForOthers(
        quiet, members, track -> Objects.requireNonNull(track.resolvesAt(settings)))) {
      quiet.forEach(track -> track.resolve(now));
    }
  }

  private Optional<Reason> reasonFor(List<Track> members) {
    List<Track> risen = members.stream().filter(Track::needsEscalation).toList();
    boolean someResolved = members.stream().anyMatch(Pager::isResolved);
    boolean remind = members.stream().anyMatch(member -> member.needsReminder(settings, now));
    // Any message shows the new severity, so it must be the one that pages for it.
    if (!risen.isEmpty()
        && (someResolved || remind || hasWaitedForOthers(risen, members, Track::risenAt))) {
      return Optional.of(Reason.ESCALATED);
    }
    return someResolved
        ? Optional.of(Reason.RESOLVED)
        : remind ? Optional.of(Reason.REPEAT) : Optional.empty();
  }

  /** One push or rollback changes a group's alerts over a polling interval, and is one message. */
  private boolean hasWaitedForOthers(
      List<Track> ready, List<Track> members, Function<Track, Instant> readyAt) {
    return !ready.isEmpty()
        && (ready.size() == members.size()
            || !now.isBefore(earliest(ready, readyAt).plus(settings.groupWait())));
  }

  private void openGroup(Reason reason, List<Track> members) {
    if (!members.isEmpty()) {
      String group = newId(random);
      send(group, reason, members);
      members.forEach(member -> member.tell(List.of(group), now));
    }
  }

  private void send(String group, Reason reason, List<Track> members) {
    List<Alert> alerts = members.stream().map(Track::alert).toList();
    String link = alerts.size() == 1 ? alerts.get(0).link() : DashboardLinks.problems(settings);
    notifications.add(new Notification(newId(random), receiver, group, reason, alerts, now, link));
  }

  private static boolean isResolved(Track track) {
    return track.alert().status() == Alert.Status.RESOLVED;
  }

  private static Instant earliest(List<Track> tracks, Function<Track, Instant> time) {
    return Collections.min(tracks.stream().map(time).toList());
  }
}
