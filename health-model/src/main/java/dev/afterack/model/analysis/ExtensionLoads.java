package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Notes;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Comparison;
import dev.afterack.model.content.Likeness;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.Intent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Whether the extension configs in the dump were built. Envoy stores and dumps one before it builds
 * the filter, so a failed build is NACKed, stays in the dump, and has its retry ACKed as unchanged.
 * All that it leaves is a reload that was counted together with a rejection.
 */
public final class ExtensionLoads {
  private static final Function<Scene, ExtensionLoads> ANALYSIS = ExtensionLoads::new;
  private static final String NOTE = "extension/build/";

  /** What became of the dumped config. */
  public enum Build {
    BUILT,
    /** It failed, and an older one runs. */
    FAILED,
    /** It failed, and there is no older one. */
    FAILED_FIRST,
    /** One of several that came together failed. */
    SUSPECT,
    /** It came amid repeated NACKs, and was built if they have now stopped. */
    AWAITED,
    UNKNOWN,
    /** The stats that would tell are hidden. */
    HIDDEN
  }

  /** A verdict, and the counts when it was reached. It stands until the next reload. */
  private record Noted(Build build, String reload, long rejections) {
    static @Nullable Noted parse(@Nullable String note) {
      if (note == null) {
        return null;
      }
      String[] parts = note.split(" ", -1);
      return new Noted(Build.valueOf(parts[0]), parts[1], Long.parseLong(parts[2]));
    }
  }

  private final Scene scene;
  private final Notes notes;
  private final List<ExtensionCounts> all;
  private final SortedMap<ResourceKey, Build> builds = new TreeMap<>();
  private final Map<ResourceKey, Noted> before = new HashMap<>();
  private final ExtensionNacks nacks;

  public static ExtensionLoads of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private ExtensionLoads(Scene scene) {
    this.scene = scene;
    this.notes = scene.notes();
    this.all = ExtensionCounts.of(scene);
    this.nacks = new ExtensionNacks(scene);
    List<ExtensionCounts> undecided = new ArrayList<>();
    for (ExtensionCounts counts : all) {
      Noted noted = Noted.parse(notes.get(NOTE + counts.key().name()));
      if (noted != null) {
        before.put(counts.key(), noted);
      }
      if (counts.dumped() != null) {
        Build build = counts.shown() ? byCounters(counts, noted) : byIntent(counts, noted);
        if (build == null) {
          undecided.add(counts);
        } else {
          builds.put(counts.key(), build);
        }
      }
    }
    long rejections = all.stream().mapToLong(ExtensionCounts::newRejections).max().orElse(0);
    long unexplained = rejections - all.stream().filter(this::failedJustNow).count();
    share(undecided, unexplained);
    acquitSuspects();
    nacks.follow(
        all, unexplained > undecided.stream().mapToLong(ExtensionCounts::newReloads).sum());
    all.forEach(this::note);
  }

  /** For each extension config that is in use and in the dump. */
  public SortedMap<ResourceKey, Build> builds() {
    return Collections.unmodifiableSortedMap(builds);
  }

  /** Whether the dump shows a config that is not the one that runs. */
  public boolean isUnbuilt(ResourceKey key) {
    return builds.get(key) == Build.FAILED || builds.get(key) == Build.FAILED_FIRST;
  }

  /** The refusals that never reached the dump. */
  public ExtensionNacks nacks() {
    return nacks;
  }

  /** Whether the last answer about extension configs was a NACK, by the counters. */
  public boolean isNacked() {
    return !nacks.suspects().isEmpty() || all.stream().anyMatch(ExtensionCounts::isUnacked);
  }

  /** Null if it was reloaded while something was refused, and may be either. */
  private @Nullable Build byCounters(ExtensionCounts counts, @Nullable Noted noted) {
    if (counts.rejections() == 0) {
      return Build.BUILT;
    }
    if (counts.isUnacked()) {
      return failed(counts);
    }
    if (noted != null && noted.reload.equals(counts.reload())) {
      if (noted.build != Build.AWAITED || !scene.counters().hasBaseline()) {
        return noted.build;
      }
      return counts.newRejections() == 0 ? Build.BUILT : Build.UNKNOWN;
    }
    if (!scene.counters().hasBaseline()) {
      return noted != null && noted.rejections == counts.rejections() ? Build.BUILT : Build.UNKNOWN;
    }
    boolean noRetries = counts.newSuccesses() == counts.newReloads() - counts.newRejections();
    return counts.newReloads() == 0 || counts.newRejections() == 0 || noRetries
        ? Build.BUILT
        : null;
  }

  /** Without counters, only a NACK of the very version that is in the dump shows a failed build. */
  private Build byIntent(ExtensionCounts counts, @Nullable Noted noted) {
    if (noted != null && noted.reload.equals(counts.reload())) {
      return noted.build;
    }
    Intent intent = scene.intent();
    boolean sole =
        intent != null
            && isStoredNack(counts)
            && nacks.differing().isEmpty()
            && all.stream().filter(this::isStoredNack).count() == 1;
    return sole ? Build.FAILED : Build.HIDDEN;
  }

  private boolean isStoredNack(ExtensionCounts counts) {
    Intended intended = scene.intended(counts.key());
    Dumped dumped = counts.dumped();
    return intended != null
        && dumped != null
        && intended.delivery() == Delivery.NACKED
        && dumped.version().equals(intended.version())
        && Comparison.of(ResourceType.EXTENSION, intended.content(), dumped.content()).likeness()
            != Likeness.DIFFERENT;
  }

  private Build failed(ExtensionCounts counts) {
    Noted noted = before.get(counts.key());
    if (noted != null
        && (noted.build == Build.FAILED_FIRST
            || (noted.build == Build.FAILED && noted.reload.equals(counts.reload())))) {
      return noted.build;
    }
    return counts.reloads() > 1 && !counts.wasAbsent() ? Build.FAILED : Build.FAILED_FIRST;
  }

  private boolean failedJustNow(ExtensionCounts counts) {
    return counts.newReloads() > 0 && counts.isUnacked();
  }

  /** Each failed build is NACKed once, so more NACKs than reloads have another cause. */
  private void share(List<ExtensionCounts> undecided, long rejections) {
    long reloads = undecided.stream().mapToLong(ExtensionCounts::newReloads).sum();
    boolean otherCause =
        rejections > reloads || nacks.wereRepeating() || !nacks.differing().isEmpty();
    for (ExtensionCounts counts : undecided) {
      Build build;
      if (rejections <= 0) {
        build = Build.BUILT;
      } else if (otherCause) {
        build = Build.AWAITED;
      } else if (rejections == reloads) {
        build = failed(counts);
      } else {
        build = undecided.size() > 1 ? Build.SUSPECT : Build.UNKNOWN;
      }
      builds.put(counts.key(), build);
    }
  }

  /** Once one suspect has been replaced, it may have been the culprit. */
  private void acquitSuspects() {
    boolean oneLeft =
        notes.under(NOTE).entrySet().stream()
            .filter(note -> note.getValue().startsWith(Build.SUSPECT.name()))
            .anyMatch(
                note ->
                    builds.get(new ResourceKey(ResourceType.EXTENSION, note.getKey()))
                        != Build.SUSPECT);
    if (oneLeft) {
      builds.replaceAll((key, build) -> build == Build.SUSPECT ? Build.UNKNOWN : build);
    }
  }

  private void note(ExtensionCounts counts) {
    Build build = builds.get(counts.key());
    if (build == null || build == Build.HIDDEN || (counts.shown() && counts.rejections() == 0)) {
      return;
    }
    // A resend loop moves the rejections at every poll, so they are noted once.
    Noted noted = before.get(counts.key());
    boolean same = noted != null && noted.build == build && noted.reload.equals(counts.reload());
    notes.keep(
        NOTE + counts.key().name(),
        build
            + " "
            + counts.reload()
            + " "
            + (noted != null && same ? noted.rejections : counts.rejections()));
  }
}
