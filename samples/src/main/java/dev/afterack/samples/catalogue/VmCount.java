package dev.afterack.samples.catalogue;

import static dev.afterack.samples.scenario.Expect.state;

import dev.afterack.samples.scenario.Expect;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.ResourceType;

/**
 * What Afterack must say where the proof is Envoy's count of Wasm VMs. An Envoy without that count
 * leaves whatever holds a plugin unverified, and so never effective.
 */
final class VmCount {
  static final int SINCE = 39;

  private VmCount() {}

  /** The state of a resource whose plugin runs. */
  static Expect loaded(Story story, ResourceType type, String name) {
    return state(type, name, story.envoyIsAtLeast(SINCE) ? "effective" : "unverified");
  }

  /** A checkpoint for a fault of this resource that only the count shows. */
  static void broken(Story story, ResourceType type, String name, Expect... withCount) {
    if (story.envoyIsAtLeast(SINCE)) {
      story.broken(withCount);
    } else {
      story.broken(state(type, name, "unverified"));
    }
  }
}
