package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.Severity;
import dev.afterack.model.analysis.HostTraffic;
import dev.afterack.model.analysis.ServiceCall;
import dev.afterack.model.analysis.ServiceFaults;
import dev.afterack.model.analysis.ServiceFaults.Fault;
import dev.afterack.model.analysis.ServiceKind;
import dev.afterack.model.analysis.Upstreams;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns failing service calls into one claim for each resource that holds some. */
final class ServiceClaims {
  /** A fault, with what it means for traffic. */
  record Weighed(Fault fault, Severity severity, String consequence) {
    ServiceCall call() {
      return fault.call();
    }

    boolean breaksHolder() {
      return severity == Severity.ERROR || call().kind().failsClosed(call().config());
    }
  }

  private ServiceClaims() {}

  static void raise(Scene scene, Report report, FindingCode code, List<Weighed> faults) {
    long suspectedHolders =
        faults.stream()
            .filter(each -> !each.fault.sure())
            .map(each -> each.call().holder())
            .distinct()
            .count();
    Map<ResourceKey, List<Weighed>> bySubject = new TreeMap<>();
    for (Weighed each : faults) {
      ResourceKey subject =
          each.fault.sure() || suspectedHolders == 1 ? each.call().holder() : ResourceKey.PROXY;
      bySubject.computeIfAbsent(subject, key -> new ArrayList<>()).add(each);
    }
    bySubject.forEach((subject, held) -> report.raise(claim(scene, code, subject, held)));
  }

  private static Claim claim(
      Scene scene, FindingCode code, ResourceKey subject, List<Weighed> faults) {
    Weighed worst =
        faults.stream()
            .min(
                Comparator.comparing(Weighed::severity)
                    .thenComparing(each -> !each.breaksHolder())
                    .thenComparing(each -> !each.fault.sure()))
            .orElseThrow();
    List<ResourceKey> clusters =
        faults.stream()
            .flatMap(each -> Stream.ofNullable(each.call().cluster()))
            .distinct()
            .toList();
    Claim claim =
        new Claim(code, subject, message(worst, faults))
            .severity(worst.severity)
            .related(clusters)
            .excerpt(
                "/stats",
                faults.stream()
                    .flatMap(each -> each.fault.stats().lines())
                    .distinct()
                    .collect(Collectors.joining("\n")))
            .excerpt(
                "/clusters",
                HostTraffic.excerpt(
                    clusters.stream()
                        .flatMap(cluster -> Upstreams.hosts(scene.admin(), cluster).stream())
                        .toList()))
            .fix(
                "Restore the service, or correct its cluster's address, TLS or protocol. Its own log says why it refuses.");
    for (Weighed each : faults) {
      ResourceKey holder = each.call().holder();
      if (!holder.equals(subject)) {
        claim
            .related(List.of(holder))
            .mark(
                holder,
                ResourceState.UNVERIFIED,
                "It shares counters with a service call that fails; a stat_prefix of its own would tell.");
      }
    }
    return worst.breaksHolder() && !subject.equals(ResourceKey.PROXY)
        ? claim.state(ResourceState.FAILED)
        : claim;
  }

  private static String message(Weighed worst, List<Weighed> faults) {
    ServiceCall call = worst.call();
    if (!worst.fault.sure()) {
      List<String> suspects =
          faults.stream()
              .filter(each -> !each.fault.sure())
              .map(each -> each.call().caller())
              .toList();
      return "The %s of at least one of %s fails, so %s."
          .formatted(call.kind().noun(), Sentences.list(suspects), worst.consequence);
    }
    List<String> others =
        faults.stream()
            .filter(each -> each.fault.sure())
            .map(each -> each.call().callee())
            .filter(callee -> !callee.equals(call.callee()))
            .toList();
    return "The %s of %s (%s) %s, so %s%s."
        .formatted(
            call.kind().noun(),
            call.caller(),
            call.callee(),
            worst.fault.cause(),
            worst.consequence,
            others.isEmpty() ? "" : "; calls to " + Sentences.list(others) + " fail too");
  }

  static void reportHidden(Scene scene, Report report, Predicate<ServiceKind> kinds) {
    for (ServiceCall call : ServiceFaults.of(scene).untallied()) {
      if (kinds.test(call.kind())) {
        String family = call.kind().statFamily();
        report.cannotSee(
            new BlindSpot(
                family + " stats",
                "A failing "
                    + call.kind().noun()
                    + " shows only where its cluster's hosts count errors.",
                "Admit the stats that contain \""
                    + family
                    + ".\" in stats_matcher, and allow /stats."));
      }
    }
  }
}
