package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.Severity;
import dev.afterack.model.analysis.CachedKeys;
import dev.afterack.model.analysis.ServiceCall;
import dev.afterack.model.analysis.ServiceFaults;
import dev.afterack.model.analysis.ServiceFaults.Fault;
import dev.afterack.model.analysis.ServiceKind;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.rules.ServiceClaims.Weighed;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;

/** An ext_authz service or a JWKS source fails, whether the filter then refuses or lets pass. */
final class AuthServiceFailing implements Rule {

  @Override
  public FindingCode code() {
    return FindingCode.AUTH_SERVICE_FAILING;
  }

  @Override
  public List<String> stats() {
    return Stream.concat(ServiceFaults.STATS.stream(), CachedKeys.STATS.stream()).toList();
  }

  @Override
  public void check(Scene scene, Report report) {
    ServiceFaults services = ServiceFaults.of(scene);
    // By identity, since a call's own hash would walk its whole listener.
    IdentityHashMap<ServiceCall, Fault> faults = new IdentityHashMap<>();
    services.faults().forEach(fault -> faults.putIfAbsent(fault.call(), fault));
    List<Weighed> weighed = new ArrayList<>();
    for (ServiceCall call : services.calls()) {
      Fault fault = faults.get(call);
      boolean cached = call.kind() == ServiceKind.JWKS && CachedKeys.stillWork(scene, call, fault);
      if (fault != null && call.kind().isAuth()) {
        weighed.add(
            cached
                ? new Weighed(
                    fault,
                    Severity.WARNING,
                    "cached keys still work, and tokens signed with a new key will be refused")
                : new Weighed(fault, Severity.ERROR, call.kind().consequence(call.config())));
      }
    }
    ServiceClaims.raise(scene, report, code(), weighed);
    ServiceClaims.reportHidden(scene, report, ServiceKind::isAuth);
  }
}
