package dev.afterack.server.chain;

import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.analysis.WasmPlugin;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts each finding on the part that it blames, and on the links that it breaks. */
final class Faults {
  private static final Set<FindingCode> OF_WASM =
      EnumSet.of(
          FindingCode.WASM_NOT_LOADED,
          FindingCode.WASM_CRASHED,
          FindingCode.WASM_OUTDATED,
          FindingCode.WASM_RELOADING);

  private final Wiring wiring;

  private Faults(Wiring wiring) {
    this.wiring = wiring;
  }

  static void mark(Wiring wiring, List<Finding> findings) {
    findings.stream().sorted(Finding.WORST_FIRST).forEach(new Faults(wiring)::place);
  }

  static @Nullable Severity worse(@Nullable Severity one, @Nullable Severity other) {
    return one == null || (other != null && other.compareTo(one) < 0) ? other : one;
  }

  private void place(Finding finding) {
    boolean alarm = finding.severity() != Severity.INFO;
    if (finding.resource().type() == ResourceType.PROXY) {
      // The evidence cannot tell the suspects apart, so no link of theirs is called broken.
      related(finding).forEach(key -> wiring.resource(key).suspect |= alarm);
      return;
    }
    Part subject = wiring.resource(finding.resource());
    blame(subject, finding);
    if (!alarm) {
      return;
    }
    if (OF_WASM.contains(finding.code())) {
      markPlugins(finding);
    } else {
      markReferences(subject, finding);
    }
    markReferrers(subject, finding);
  }

  /** The fault of a pair: the subject's own links to the other side. */
  private void markReferences(Part subject, Finding finding) {
    Set<ResourceKey> others = related(finding);
    Set<ResourceKey> unlinked = new LinkedHashSet<>(others);
    for (Part part : wiring.partsOf(subject.resource)) {
      for (Part.Link link : part.out.values()) {
        if (others.contains(link.to.resource)) {
          link.mark(finding.severity());
          unlinked.remove(link.to.resource);
        }
      }
    }
    if (finding.code() == FindingCode.STUCK_WARMING) {
      // While an older version serves, the live contents need not name what the new one awaits.
      unlinked.forEach(
          key -> subject.linkTo(wiring.resource(key), Chain.Use.AWAITS).mark(finding.severity()));
    }
  }

  /** Where the finding names referrers, the subject works for the others. */
  private static void markReferrers(Part subject, Finding finding) {
    Set<ResourceKey> others = related(finding);
    List<Part.Link> named =
        subject.in.stream().filter(link -> others.contains(link.from.resource)).toList();
    if (!named.isEmpty()) {
      named.forEach(link -> link.mark(finding.severity()));
    } else if (subject.status != null && subject.status.state().isFault()) {
      subject.in.stream()
          .filter(link -> link.use != Chain.Use.OPTIONAL)
          .forEach(link -> link.mark(finding.severity()));
    }
  }

  /** A finding's subject holds the plugin; among several, only its culprits are at fault. */
  private void markPlugins(Finding finding) {
    List<Part> held =
        wiring.partsOf(finding.resource()).stream().filter(part -> part.kind == Kind.WASM).toList();
    for (Part part : held) {
      WasmPlugin plugin = wiring.plugin(part);
      if (held.size() == 1 || (plugin != null && finding.culprits().contains(plugin.described()))) {
        blame(part, finding);
        part.in.forEach(link -> link.mark(finding.severity()));
      }
    }
  }

  private static void blame(Part part, Finding finding) {
    if (part.finding == null) {
      part.finding = finding;
    }
  }

  private static Set<ResourceKey> related(Finding finding) {
    Set<ResourceKey> keys = new LinkedHashSet<>(finding.related());
    keys.remove(ResourceKey.PROXY);
    keys.remove(finding.resource());
    return keys;
  }
}
