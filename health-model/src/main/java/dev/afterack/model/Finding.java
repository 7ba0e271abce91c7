package dev.afterack.model;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * One thing that is wrong on one proxy.
 *
 * @param resource what is at fault
 * @param related the other side of the fault
 * @param impact what merely depends on the resource
 * @param message one sentence on what is wrong and what traffic gets
 * @param culprits the Wasm plugins in the resource that are known to be at fault, and not merely
 *     suspected, each as {@code WasmPlugin.described} gives it
 */
public record Finding(
    FindingCode code,
    Severity severity,
    ResourceKey resource,
    List<ResourceKey> related,
    List<ResourceKey> impact,
    String message,
    String fix,
    List<Excerpt> evidence,
    Instant since,
    Set<String> culprits) {

  public static final Comparator<Finding> WORST_FIRST =
      Comparator.comparing(Finding::severity)
          .thenComparing(Finding::code)
          .thenComparing(Finding::resource);

  public Finding {
    related = List.copyOf(related);
    impact = List.copyOf(impact);
    evidence = List.copyOf(evidence);
    culprits = Set.copyOf(culprits);
  }

  /** One that blames no plugin. */
  public Finding(
      FindingCode code,
      Severity severity,
      ResourceKey resource,
      List<ResourceKey> related,
      List<ResourceKey> impact,
      String message,
      String fix,
      List<Excerpt> evidence,
      Instant since) {
    this(code, severity, resource, related, impact, message, fix, evidence, since, Set.of());
  }

  public Problem problem() {
    return new Problem(code, resource);
  }

  /**
   * A redacted piece of an answer.
   *
   * @param source where it was read, such as {@code /certs} or {@code CSDS}
   */
  public record Excerpt(String source, String text, Instant at) {}
}
