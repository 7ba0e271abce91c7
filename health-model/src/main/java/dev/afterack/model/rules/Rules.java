package dev.afterack.model.rules;

import dev.afterack.model.check.Rule;
import java.util.List;

/** Every rule, causes before their symptoms: a later rule stays quiet about what is blamed. */
public final class Rules {
  public static final List<Rule> ALL =
      List.of(
          new SecretNotLoaded(),
          new SecretRotationFailed(),
          new ConfigRejected(),
          new PartlyApplied(),
          new WasmNotLoaded(),
          new WasmOutdated(),
          new WasmCrashed(),
          new WasmReloading(),
          new ListenerDropped(),
          new ReferenceMissing(),
          new StuckWarming(),
          new OverrideInert(),
          new RouteShadowed(),
          new SniUnmatched(),
          new NeverConfigured(),
          new NoHealthyEndpoints(),
          new ConfigStale(),
          new SubsetEmpty(),
          new UpstreamTlsFailing(),
          new EndpointsUnreachable(),
          new EndpointsDeduplicated(),
          new CertificateExpired(),
          new CertificateExpiring(),
          new SecretWatchIgnored(),
          new ProbeMismatch(),
          new ControlPlaneDisconnected(),
          new ScriptFailing(),
          new AuthServiceFailing(),
          new ServiceFailing(),
          new ProxyUnreachable());

  /** For proxyless gRPC applications, in place of the above. */
  public static final List<Rule> GRPC =
      List.of(
          new GrpcRejected(),
          new GrpcMissing(),
          new GrpcNoEndpoints(),
          new GrpcStale(),
          new GrpcDisconnected(),
          new ProxyUnreachable());

  /** Those that also run while there is no fresh evidence. */
  public static final List<Rule> WITHOUT_EVIDENCE = List.of(new ProxyUnreachable());

  private Rules() {}
}
