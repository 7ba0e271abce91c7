package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Comparison;
import dev.afterack.model.content.Likeness;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.Intent;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Extension configs that were refused before Envoy stored them, as for a wrong type or an invalid
 * field. They are NACKed every time, and each NACK counts against every subscribed config.
 */
public final class ExtensionNacks {
  private static final String SUSPECT = "extension/nack/";
  private static final String REPEATING = "extension/repeating";

  private final Scene scene;
  private final SortedMap<ResourceKey, String> differing = new TreeMap<>();
  private boolean reported;
  private List<ResourceKey> suspects = List.of();

  ExtensionNacks(Scene scene) {
    this.scene = scene;
    Intent intent = scene.intent();
    if (intent != null) {
      intent.resources().forEach(this::read);
    }
  }

  private void read(ResourceKey key, Intended intended) {
    if (key.type() != ResourceType.EXTENSION) {
      return;
    }
    reported |= intended.delivery() != Delivery.UNKNOWN;
    if (intended.delivery() != Delivery.NACKED) {
      return;
    }
    Dumped dumped = scene.graph().active(key);
    Likeness likeness =
        dumped == null
            ? Likeness.DIFFERENT
            : Comparison.of(key.type(), intended.content(), dumped.content()).likeness();
    boolean stored = dumped != null && dumped.version().equals(intended.version());
    if (likeness == Likeness.DIFFERENT || (likeness == Likeness.INCOMPARABLE && !stored)) {
      differing.put(key, intended.error());
    }
  }

  /** Those that CSDS lists as NACKed and that the dump does not hold, with Envoy's reason. */
  public SortedMap<ResourceKey, String> differing() {
    return Collections.unmodifiableSortedMap(differing);
  }

  /** Those that the counters point to; empty where CSDS knows better. */
  public List<ResourceKey> suspects() {
    return reported ? List.of() : suspects;
  }

  /** Whether the control plane was resending a refused config up to the poll before. */
  boolean wereRepeating() {
    return scene.notes().has(REPEATING);
  }

  /** {@code refused} says whether there were new NACKs that no failed build explains. */
  void follow(List<ExtensionCounts> all, boolean refused) {
    Map<String, String> noted = scene.notes().under(SUSPECT);
    List<ExtensionCounts> standing =
        all.stream()
            .filter(each -> Long.toString(each.successes()).equals(noted.get(each.key().name())))
            .toList();
    if (standing.size() < noted.size()) {
      // One was accepted, and may have been the culprit. If not, a resend will tell.
      standing = List.of();
    } else if (standing.isEmpty()) {
      standing = newSuspects(all, refused);
    }
    standing.forEach(
        each -> scene.notes().keep(SUSPECT + each.key().name(), Long.toString(each.successes())));
    suspects = standing.stream().map(ExtensionCounts::key).toList();
    if (refused
        && (!noted.isEmpty() || all.stream().anyMatch(each -> each.newRejections() > 1))
        && !suspects.isEmpty()) {
      scene.notes().pass(REPEATING, "");
    }
  }

  private static List<ExtensionCounts> newSuspects(List<ExtensionCounts> all, boolean refused) {
    List<ExtensionCounts> neverStored =
        all.stream()
            .filter(each -> each.rejections() > 0 && each.reloads() + each.successes() == 0)
            .toList();
    boolean justMended =
        all.stream()
            .anyMatch(
                each -> each.newSuccesses() > 0 && each.newSuccesses() < each.newRejections());
    if (!refused || justMended) {
      // A config that never came counts the NACKs of others too, unless it is the only one.
      return all.size() == 1 ? neverStored : List.of();
    }
    return all.stream()
        .filter(each -> each.newRejections() > 0 && each.newSuccesses() == 0)
        .toList();
  }
}
