package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.analysis.GrpcCache;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.evidence.PollFailure;

/** The admin API has not answered for the whole grace period. */
final class ProxyUnreachable implements Rule {
  @Override
  public FindingCode code() {
    return FindingCode.PROXY_UNREACHABLE;
  }

  @Override
  public void check(Scene scene, Report report) {
    PollFailure failure = scene.evidence().admin().failure();
    if (failure != null) {
      report.raise(
          new Claim(
                  code(),
                  ResourceKey.PROXY,
                  (failure.grpc() ? "The application" : "The admin API")
                      + " cannot be read ("
                      + failure.message()
                      + "), so what traffic gets is unknown.")
              .excerpt(
                  failure.grpc() ? GrpcCache.SOURCE : "admin API",
                  failure.cause().word() + ": " + failure.message())
              .fix(
                  failure.grpc()
                      ? "Check that the application runs, and serves gRPC's admin services or CSDS on this address."
                      : fix(failure.cause()))
              .afterGrace("", failure.message()));
    }
  }

  private static String fix(PollFailure.Cause cause) {
    return switch (cause) {
      case REFUSED ->
          "Check that Envoy runs and that its admin listens on this address; if it is gone for good, remove the target.";
      case TIMEOUT -> "Check the network path, and whether Envoy's main thread is overloaded.";
      case UNREACHABLE -> "Check the address, the network path and TLS.";
      case FORBIDDEN ->
          "Allow GET on /ready, /stats, /config_dump, /certs, /clusters, /init_dump and /server_info, with any query.";
      case NOT_ENVOY, BAD_ANSWER ->
          "Check that this is the address of Envoy's admin API, with the right path prefix.";
    };
  }
}
