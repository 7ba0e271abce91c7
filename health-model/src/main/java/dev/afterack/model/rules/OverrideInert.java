package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Severity;
import dev.afterack.model.analysis.InertOverrides;
import dev.afterack.model.analysis.Sidecars;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.graph.FilterOverride;
import java.util.List;
import java.util.regex.Pattern;

/** A {@code typed_per_filter_config} is read by no filter. */
final class OverrideInert implements Rule {
  /** What Istio and Kuma put on routes, whether or not a listener has the filter. */
  private static final Pattern ISTIO_KEYS =
      Pattern.compile(
          "mixer|connect_authority|istio[._].*|envoy\\.(filters\\.http\\.)?(fault|cors|stateful_session|ext_proc)");

  private static final Pattern KUMA_KEYS =
      Pattern.compile("envoy\\.filters\\.http\\.(local_ratelimit|fault)");

  @Override
  public FindingCode code() {
    return FindingCode.OVERRIDE_INERT;
  }

  @Override
  public void check(Scene scene, Report report) {
    for (InertOverrides.Inert inert : InertOverrides.of(scene)) {
      report.raise(claim(scene, inert));
    }
  }

  private Claim claim(Scene scene, InertOverrides.Inert inert) {
    List<ResourceKey> listeners = inert.listeners();
    ResourceKey subject = inert.worksElsewhere() ? listeners.get(0) : inert.holder();
    FilterOverride override = inert.override();
    String place = override.place().described();
    String on =
        listeners.equals(List.of(inert.holder())) ? "" : " on " + Sentences.resources(listeners);
    String message =
        "The override for filter \"%s\" in %s has no effect%s, since %s, so requests get what they would without it."
            .formatted(
                override.filter(),
                (place.isEmpty() ? "" : place + " of ") + inert.holder().described(),
                on,
                inert.wrongType()
                    ? "that filter does not read a " + shortName(override.type())
                    : "no filter there has that name");
    return new Claim(code(), subject, message)
        .severity(isFromMesh(scene, override) ? Severity.INFO : Severity.WARNING)
        .related(List.of(inert.holder()))
        .related(listeners)
        .excerpt(
            "/config_dump", "typed_per_filter_config." + override.filter() + ": " + override.type())
        .fix(
            inert.meant().isEmpty()
                ? "Add the filter that this config is for under that name, or remove the override."
                : "Key it by the filter's name, which here is \"" + inert.meant().get(0) + "\".");
  }

  private static String shortName(String type) {
    return type.substring(type.lastIndexOf('.') + 1);
  }

  private static boolean isFromMesh(Scene scene, FilterOverride override) {
    boolean istio = scene.admin().process().nodeId().contains("~");
    return Sidecars.isSidecar(scene)
        && (istio ? ISTIO_KEYS : KUMA_KEYS).matcher(override.filter()).matches();
  }
}
