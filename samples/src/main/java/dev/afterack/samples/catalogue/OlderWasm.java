package dev.afterack.samples.catalogue;

import static dev.afterack.samples.scenario.Expect.state;

import dev.afterack.samples.scenario.Expect;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.ResourceType;
import dev.afterack.samples.testbed.WasmModule;
import dev.afterack.samples.testbed.WasmPlugin;

/**
 * How Wasm scenarios go on Envoy 1.36. It does not count its VMs, which leaves whatever holds a
 * plugin unverified, and so never effective.
 */
final class OlderWasm {
  static final int COUNTED_SINCE = 39;

  private OlderWasm() {}

  /**
   * Call it before Envoy starts. The 1.36 build can crash in a worker that is older than the first
   * VM, so it gets one at its start.
   */
  static void startRuntimeEarly(Story story) {
    if (!story.envoyIsAtLeast(COUNTED_SINCE)) {
      String service = WasmPlugin.inline("early", WasmModule.stamping("early")).service(true);
      story.envoy().bootstrap().amend("bootstrap_extensions: [" + service + "]");
    }
  }

  /** The state of a resource whose plugin runs. */
  static Expect loaded(Story story, ResourceType type, String name) {
    return state(type, name, story.envoyIsAtLeast(COUNTED_SINCE) ? "effective" : "unverified");
  }

  /** A checkpoint for a fault of this resource that only the count shows. */
  static void broken(Story story, ResourceType type, String name, Expect... withCount) {
    if (story.envoyIsAtLeast(COUNTED_SINCE)) {
      story.broken(withCount);
    } else {
      story.broken(state(type, name, "unverified"));
    }
  }
}
