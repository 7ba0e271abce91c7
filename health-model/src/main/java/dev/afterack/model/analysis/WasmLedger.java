package dev.afterack.model.analysis;

import dev.afterack.model.check.Notes;
import dev.afterack.model.check.Scene;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What earlier polls found of each VM, and which replaced ones still add to the count. */
final class WasmLedger {
  private static final String KEPT = "wasm/";
  private static final String IN_USE = KEPT + "vm/";
  private static final String REPLACED = KEPT + "replaced/";
  private static final String FAILED = KEPT + "failed/";
  private static final String WATCHED = KEPT + "watched";
  private static final String READING = "wasm-reading/";

  /** Where a VM's code came from. */
  enum Origin {
    INLINE,
    FILE,
    REMOTE;

    static Origin of(WasmVm vm) {
      return vm.isRemote() ? REMOTE : vm.isFromFile() ? FILE : INLINE;
    }
  }

  /**
   * One VM at the last poll.
   *
   * @param contested whether it may have been given another module's VM
   * @param cached whether it is known to have been built from the cache of fetched modules
   */
  record Entry(
      WasmLoad load,
      Origin origin,
      String slot,
      String attempt,
      int lingering,
      int mostInstances,
      boolean drains,
      boolean contested,
      boolean cached) {

    private static Entry parse(String note) {
      String[] parts = note.split(" ", -1);
      return new Entry(
          WasmLoad.valueOf(parts[0]),
          Origin.valueOf(parts[1]),
          parts[2],
          parts[3],
          Integer.parseInt(parts[4]),
          Integer.parseInt(parts[5]),
          Boolean.parseBoolean(parts[6]),
          Boolean.parseBoolean(parts[7]),
          Boolean.parseBoolean(parts[8]));
    }
  }

  /** A chain drains for the whole drain time, which began between the two polls around its end. */
  private record Replaced(
      Origin origin,
      String slot,
      int surely,
      Instant surelyUntil,
      int perhaps,
      Instant perhapsUntil) {

    static Replaced parse(String note) {
      String[] parts = note.split(" ", -1);
      return new Replaced(
          Origin.valueOf(parts[0]),
          parts[1],
          Integer.parseInt(parts[2]),
          Instant.parse(parts[3]),
          Integer.parseInt(parts[4]),
          Instant.parse(parts[5]));
    }

    String note() {
      return String.join(
          " ", origin.name(), slot, surely + " " + surelyUntil, perhaps + " " + perhapsUntil);
    }
  }

  private final Scene scene;
  private final Notes notes;
  private final boolean draining;
  private final Duration drainTime;
  private final Map<String, Entry> entries = new TreeMap<>();
  private final Map<String, Replaced> replaced = new TreeMap<>();
  private final Set<String> leftSlots = new HashSet<>();
  private final Set<String> drainingSlots = new HashSet<>();
  private final Instant watchedFrom;

  WasmLedger(Scene scene, Collection<WasmVm> inUse) {
    this.scene = scene;
    this.notes = scene.notes();
    this.draining = Deliveries.mayBeDraining(scene);
    this.drainTime = Deliveries.drainTime(scene);
    String watched = notes.get(WATCHED);
    this.watchedFrom =
        !draining
            ? Instant.EPOCH
            : watched == null ? scene.admin().readAt() : Instant.parse(watched);
    notes.under(IN_USE).forEach((id, note) -> entries.put(id, Entry.parse(note)));
    notes.under(REPLACED).forEach((id, note) -> replaced.put(id, Replaced.parse(note)));
    Map<String, Entry> left = new TreeMap<>(entries);
    inUse.forEach(vm -> left.remove(vm.id()));
    left.forEach(this::addLeft);
    inUse.forEach(this::addTwin);
    fetchedSlots().forEach(leftSlots::add);
    replaced.values().removeIf(each -> !draining || hasPassed(each.perhapsUntil));
    fetchedSlots().forEach(drainingSlots::add);
  }

  private void addLeft(String id, Entry entry) {
    if (entry.load.lacksVm()) {
      return;
    }
    if (entry.origin == Origin.REMOTE) {
      leftSlots.add(entry.slot);
    }
    if (entry.drains) {
      int surely = entry.load == WasmLoad.LOADED && baseline() != null ? entry.lingering : 0;
      replaced.put(id, replacedNow(entry.origin, entry.slot, surely, entry.mostInstances));
    }
  }

  /** A module that is read again, or found in the cache, may get a VM beside the one it had. */
  private void addTwin(WasmVm vm) {
    Entry entry = entries.get(vm.id());
    boolean returned = replaced.remove(vm.id()) != null && (vm.isRemote() || vm.isFromFile());
    boolean rebuilt = entry != null && entry.drains && !entry.load.lacksVm() && mayGetTwin(vm);
    if ((returned || rebuilt) && vm.mostInstances() == vm.instances()) {
      replaced.put(
          vm.id() + vm.attempt(), replacedNow(Origin.INLINE, vm.slot(), 0, vm.instances()));
    }
  }

  boolean mayGetTwin(WasmVm vm) {
    Entry entry = entries.get(vm.id());
    return entry != null && !entry.cached && !entry.attempt.equals(vm.attempt());
  }

  private Replaced replacedNow(Origin origin, String slot, int surely, int perhaps) {
    String lastPoll = notes.get(READING + "at");
    Instant earliest = lastPoll == null ? scene.now() : Instant.parse(lastPoll);
    return new Replaced(
        origin,
        slot,
        surely,
        earliest.plus(drainTime),
        perhaps,
        scene.now().plus(drainTime).plus(scene.policy().freshness()));
  }

  private boolean hasPassed(Instant time) {
    return scene.admin().readAt().isAfter(time);
  }

  @Nullable Entry entry(WasmVm vm) {
    return entries.get(vm.id());
  }

  /** The failure that one copy of a plugin had at the last poll, if it is still that copy. */
  @Nullable WasmLoad failure(WasmUse use) {
    String note = notes.get(FAILED + use.site());
    return note == null ? null : WasmLoad.valueOf(note);
  }

  /** Whether a fetched module of this slot has left the config and had its VM at the last poll. */
  boolean hadPredecessor(WasmVm vm) {
    return leftSlots.contains(vm.slot());
  }

  boolean countsPredecessor(WasmVm vm) {
    return drainingSlots.contains(vm.slot());
  }

  /** The predecessor's VM lives on as this one's, and must not be expected twice. */
  void inherit(WasmVm vm) {
    replaced.values().removeIf(each -> each.origin == Origin.REMOTE && each.slot.equals(vm.slot()));
  }

  private Stream<String> fetchedSlots() {
    return replaced.values().stream()
        .filter(each -> each.origin == Origin.REMOTE)
        .map(Replaced::slot);
  }

  /** The instances that replaced VMs must still have, leaving out the slots that a file shares. */
  long surelyDraining(Collection<WasmVm> inUse) {
    Set<String> slots = new HashSet<>();
    Set<String> fileSlots = new HashSet<>();
    inUse.forEach(vm -> (vm.isFromFile() ? fileSlots : slots).add(vm.slot()));
    List<Replaced> sure =
        replaced.values().stream()
            .filter(each -> each.surely > 0 && scene.now().isBefore(each.surelyUntil))
            .filter(each -> !fileSlots.contains(each.slot))
            .sorted(Comparator.comparing(each -> each.origin == Origin.FILE))
            .toList();
    long instances = 0;
    for (Replaced each : sure) {
      boolean firstOfSlot = slots.add(each.slot);
      instances += firstOfSlot || each.origin != Origin.FILE ? each.surely : 0;
    }
    return instances;
  }

  long perhapsDraining() {
    return replaced.values().stream().mapToLong(Replaced::perhaps).sum();
  }

  /** Whether nothing drains that was replaced before we looked. */
  boolean isWatched() {
    return hasPassed(watchedFrom.plus(drainTime)) || !draining;
  }

  /** The stats at the last poll that was judged. */
  @Nullable WasmReading baseline() {
    return reading("all");
  }

  /** The stats from before Envoy began on a VM, which it does while the listener warms. */
  @Nullable WasmReading baseline(String id) {
    return notes.has(READING + id) ? reading(id) : baseline();
  }

  private @Nullable WasmReading reading(String name) {
    String note = notes.get(READING + name);
    return note == null || note.isEmpty() ? null : WasmReading.parse(note);
  }

  void keep(WasmVm vm, WasmLoad load, boolean contested) {
    Entry entry = entries.get(vm.id());
    boolean cached =
        entry != null
            && vm.isRemote()
            && vm.uses().size() == 1
            && (entry.cached || (entry.load == WasmLoad.LOADED && mayGetTwin(vm)));
    notes.keep(
        IN_USE + vm.id(),
        String.join(
            " ",
            load.name(),
            Origin.of(vm).name(),
            vm.slot(),
            vm.attempt(),
            vm.lingering() + " " + vm.mostInstances(),
            vm.drains() + " " + contested + " " + cached));
  }

  void keepFailure(WasmUse use, WasmLoad load) {
    notes.keep(FAILED + use.site(), load.name());
  }

  /** Ends a poll that was judged. */
  void close(WasmReading reading, Set<String> idle) {
    replaced.forEach((id, each) -> notes.keep(REPLACED + id, each.note()));
    notes.keep(WATCHED, watchedFrom.toString());
    notes.pass(READING + "all", reading.note());
    notes.pass(READING + "at", scene.admin().readAt().toString());
    for (String id : idle) {
      WasmReading before = baseline(id);
      notes.pass(READING + id, before == null ? "" : before.note());
    }
  }

  /** Ends a poll that was not judged. */
  void carry() {
    notes.under(KEPT).forEach((key, note) -> notes.keep(KEPT + key, note));
    notes.under(READING).forEach((key, note) -> notes.pass(READING + key, note));
  }
}
