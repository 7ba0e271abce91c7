package dev.afterack.server.chain;

import dev.afterack.model.Finding;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.Severity;
import dev.afterack.model.content.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A resource, a filter chain or a Wasm plugin, with its links. Compared by identity. */
final class Part {
  static final Comparator<Part> IN_TRAFFIC_ORDER =
      Comparator.<Part, Kind>comparing(part -> part.kind).thenComparing(part -> part.id);

  final String id;
  final Kind kind;
  final String name;

  /** Itself, or the resource that it lies in. */
  final ResourceKey resource;

  final Map<Part, Link> out = new LinkedHashMap<>();
  final List<Link> in = new ArrayList<>();

  /** Null inside a resource, and for what is only referred to. */
  @Nullable ResourceStatus status;

  /** Its config, where it is known. */
  Value config = Value.ABSENT;

  /** The worst finding that blames it. */
  @Nullable Finding finding;

  /** Whether a finding on the whole proxy names it. */
  boolean suspect;

  Part(String id, Kind kind, String name, ResourceKey resource) {
    this.id = id;
    this.kind = kind;
    this.name = name;
    this.resource = resource;
  }

  /** Of several references to one target, the one that matters most gives the link its use. */
  Link linkTo(Part target, Chain.Use use) {
    Link link = out.get(target);
    if (link == null) {
      link = new Link(this, target, use);
      out.put(target, link);
      target.in.add(link);
    } else if (use.compareTo(link.use) < 0) {
      link.use = use;
    }
    return link;
  }

  /** Error or warning. A finding that is only info excuses the state that comes with it. */
  @Nullable Severity fault() {
    if (finding != null) {
      return finding.severity() == Severity.INFO ? null : finding.severity();
    }
    return status != null && status.state().isFault() ? Severity.ERROR : null;
  }

  /** One part's references to another. */
  static final class Link {
    final Part from;
    final Part to;
    Chain.Use use;
    @Nullable Severity fault;

    private Link(Part from, Part to, Chain.Use use) {
      this.from = from;
      this.to = to;
      this.use = use;
    }

    void mark(Severity severity) {
      fault = Faults.worse(fault, severity);
    }
  }
}
