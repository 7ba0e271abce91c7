package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.analysis.ServiceFaults;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.rules.ServiceClaims.Weighed;
import java.util.List;

/** A log sink, tracer, rate-limit service or any other service is down, refuses or hangs. */
final class ServiceFailing implements Rule {

  @Override
  public FindingCode code() {
    return FindingCode.SERVICE_FAILING;
  }

  @Override
  public List<String> stats() {
    return ServiceFaults.STATS;
  }

  @Override
  public void check(Scene scene, Report report) {
    List<Weighed> weighed =
        ServiceFaults.of(scene).faults().stream()
            .filter(fault -> !fault.call().kind().isAuth())
            .map(
                fault ->
                    new Weighed(
                        fault,
                        code().severity(),
                        fault.call().kind().consequence(fault.call().config())))
            .toList();
    ServiceClaims.raise(scene, report, code(), weighed);
    ServiceClaims.reportHidden(scene, report, kind -> !kind.isAuth());
  }
}
