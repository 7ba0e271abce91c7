package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Calling.grpc;
import static dev.afterack.samples.catalogue.Calling.keepCalling;
import static dev.afterack.samples.catalogue.Calling.provesReceiving;
import static dev.afterack.samples.catalogue.Calling.provesStatus;
import static dev.afterack.samples.catalogue.Calling.service;
import static dev.afterack.samples.catalogue.Calling.startWithTraffic;
import static dev.afterack.samples.catalogue.Calling.tcp;
import static dev.afterack.samples.catalogue.Calling.typed;
import static dev.afterack.samples.catalogue.Calling.web;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.Resources.routesTo;

import com.google.rpc.Code;
import com.google.rpc.Status;
import dev.afterack.samples.scenario.Expect;
import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.LookAlike;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.GrpcService;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.Yaml;
import io.envoyproxy.envoy.service.auth.v3.CheckResponse;
import io.envoyproxy.envoy.service.ext_proc.v3.HeadersResponse;
import io.envoyproxy.envoy.service.ext_proc.v3.ProcessingResponse;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse;
import java.time.Duration;

/** Rate limits, processors and scripts that are configured, and are skipped. */
final class Services {
  private static final RateLimitResponse OVER_LIMIT =
      RateLimitResponse.newBuilder().setOverallCode(RateLimitResponse.Code.OVER_LIMIT).build();
  private static final String LIMITS =
      "domain: shop, timeout: 10s, rate_limit_service: {" + grpc("limits") + "}";
  private static final String LIMIT_FILTER =
      typed("limit", "filters.http.ratelimit.v3.RateLimit", LIMITS);
  private static final Resource LIMITED_ROUTES =
      routesTo("routes", "app")
          .with(
              "/virtual_hosts/0",
              "rate_limits: [{actions: [{generic_key: {descriptor_value: all}}]}]");

  private Services() {}

  @Fault(
      name = "rate-limit-service-down",
      summary = "No limit applies, and the errors are counted under an innocent cluster")
  static void rateLimitDown(Story story) {
    Backend app = story.serveShop();
    GrpcService limits = service(story, "limits");
    limits.answerWith(OVER_LIMIT);
    String network =
        "stat_prefix: db, descriptors: [{entries: [{key: all, value: all}]}], " + LIMITS;
    startWithTraffic(
        story,
        LIMITED_ROUTES,
        web(story).withFilter(LIMIT_FILTER),
        tcp(story, typed("limit", "filters.network.ratelimit.v3.RateLimit", network)));
    Client tcp = story.envoy().client("tcp");
    keepCalling(story, "tcp", "/");
    provesStatus(story, "a flood is limited", 429);
    story.proves("so are connections", () -> tcp.get("/"), Reply::failed);
    story.healthy();

    story.step("The rate-limit service goes down.");
    limits.stop();
    provesStatus(story, "the flood passes", 200);
    story.proves("so do connections", () -> tcp.get("/"), reply -> reply.isFrom(app));
    story.broken(
        warning("service-failing")
            .on(LISTENER, "web")
            .saying("no limit")
            .related(CLUSTER, "limits"),
        warning("service-failing")
            .on(LISTENER, "tcp")
            .saying("no limit")
            .related(CLUSTER, "limits"),
        state(CLUSTER, "app", "effective"));

    story.heal("It comes back.");
    limits.start();
    provesStatus(story, "the flood is limited", 429);
    story.healed();
  }

  @Fault(name = "ext-proc-down", summary = "An external processor is down, so requests get 500")
  static void processorDown(Story story) {
    story.serveShop();
    GrpcService processor = service(story, "processor");
    processor.answerWith(
        ProcessingResponse.newBuilder()
            .setRequestHeaders(HeadersResponse.getDefaultInstance())
            .build());
    String config =
        grpc("processor") + ", message_timeout: 10s, processing_mode: {response_header_mode: SKIP}";
    startWithTraffic(
        story,
        web(story)
            .withFilter(typed("enrich", "filters.http.ext_proc.v3.ExternalProcessor", config)));
    provesStatus(story, "the shop answers", 200);
    story.healthy();

    story.step("The processor goes down.");
    processor.stop();
    provesStatus(story, "requests fail", 500);
    story.broken(
        warning("service-failing")
            .on(LISTENER, "web")
            .saying("enrich", "requests are refused")
            .related(CLUSTER, "processor"),
        state(LISTENER, "web", "failed"),
        Expect.gate("fail"));

    story.heal("It comes back.");
    processor.start();
    provesStatus(story, "the shop answers", 200);
    story.healed();
  }

  @Fault(
      name = "lua-runtime-error",
      summary = "A Lua guard raises an error before its check, so everyone passes")
  static void luaError(Story story) {
    story.serveShop();
    startWithTraffic(story, guardedBy(story, "headers"));
    provesStatus(story, "strangers are kept out", 403);
    story.healthy();

    story.step("A typo is rolled out.");
    story.acked(story.envoy().xds().push(guardedBy(story, "haeders")));
    provesStatus(story, "strangers walk in", 200);
    story.broken(warning("script-failing").on(LISTENER, "web").saying("guard"));

    story.heal("It is corrected.");
    story.acked(story.envoy().xds().push(guardedBy(story, "headers")));
    provesStatus(story, "strangers are kept out", 403);
    story.healed();
  }

  @LookAlike(
      name = "services-say-no",
      summary = "Denials, limits, an open log stream, a dead sink without traffic and old failures")
  static void sayNo(Story story) {
    story.grace(Duration.ofSeconds(2));
    story.serveShop();
    Envoy envoy = story.envoy();
    GrpcService authz = service(story, "authz");
    GrpcService limits = service(story, "limits");
    GrpcService sink = service(story, "sink");
    service(story, "idle-sink").stop();
    authz.stop();
    envoy
        .xds()
        .push(
            LIMITED_ROUTES,
            web(story)
                .withFilter(typed("gatekeeper", Authorization.FILTER, grpc("authz")))
                .withManager(Sinks.accessLog(Sinks.GRPC_LOG, "sink")),
            envoy.listener("api", "routes").withFilter(LIMIT_FILTER),
            envoy
                .listener("idle", "routes")
                .withManager(Sinks.accessLog(Sinks.OTEL_LOG, "idle-sink")));
    envoy.start();
    provesStatus(story, "the authorization service is down at first", 403);
    authz.start();
    provesStatus(story, "and then lets users in", 200);
    story.healthy();

    story.step("A flood of strangers is denied and limited, as it should be.");
    authz.answerWith(
        CheckResponse.newBuilder()
            .setStatus(Status.newBuilder().setCode(Code.PERMISSION_DENIED_VALUE))
            .build());
    limits.answerWith(OVER_LIMIT);
    keepCalling(story, "web", "/");
    keepCalling(story, "api", "/");
    provesStatus(story, "they are denied", 403);
    story.proves(
        "they are limited", () -> envoy.client("api").get("/"), reply -> reply.status() == 429);
    provesReceiving(story, "it is logged", sink);
    story.quiet();
  }

  private static HttpListener guardedBy(Story story, String method) {
    String script =
        "function envoy_on_request(r) if not r:%s():get('authorization') then r:respond({[':status'] = '403'}, '') end end";
    return web(story)
        .withFilter(
            typed(
                "guard",
                "filters.http.lua.v3.Lua",
                "default_source_code: {inline_string: "
                    + Yaml.quote(script.formatted(method))
                    + "}"));
  }
}
