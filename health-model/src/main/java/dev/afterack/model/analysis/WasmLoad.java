package dev.afterack.model.analysis;

/** What is known of whether a plugin's module runs. */
public enum WasmLoad {
  LOADED,
  ABSENT,
  /** It got the VM of another fetched module that is in use. */
  DISPLACED,
  /** It got the VM of the fetched module that it was to replace. */
  OUTDATED,
  /** It started on some workers only. */
  PARTIAL,
  /** There is a shortfall, and it is one of several that could be it. */
  SUSPECT,
  UNPROVEN,
  /** It came while Envoy was being read, so the count may be older or newer than the dump. */
  UNREAD;

  /** Whether it adds nothing to the count. */
  boolean lacksVm() {
    return this == ABSENT || this == DISPLACED;
  }

  /** Whether only building the plugin again ends it. */
  boolean latches() {
    return lacksVm() || this == OUTDATED;
  }
}
