package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Calling.keepCalling;
import static dev.afterack.samples.catalogue.Calling.provesRising;
import static dev.afterack.samples.catalogue.Calling.provesStatus;
import static dev.afterack.samples.catalogue.Calling.typed;
import static dev.afterack.samples.catalogue.Calling.web;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;
import static dev.afterack.samples.testbed.Resources.staticCluster;
import static dev.afterack.samples.testbed.Resources.trustBundle;
import static dev.afterack.samples.testbed.Resources.upstreamTls;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Xds;
import java.util.Base64;

/** JWT filters that cannot fetch their keys. */
final class Jwks {
  private static final byte[] KEY = "a key that signs the demo's tokens".getBytes(UTF_8);
  private static final byte[] KEY_SET =
      "{\"keys\": [{\"kty\": \"oct\", \"alg\": \"HS256\", \"k\": \"%s\"}]}"
          .formatted(encoded(KEY))
          .getBytes(UTF_8);
  private static final String SIGNED_IN = "authorization: Bearer " + token();

  private Jwks() {}

  @Fault(
      name = "jwks-untrusted",
      summary = "The key server's certificate is not trusted, so good tokens get 401")
  static void untrusted(Story story) {
    story.serveShop();
    Xds xds = story.envoy().xds();
    Certificate authority = Certificate.authority("idp");
    Backend idp = story.bed().backend("idp");
    idp.serve("/keys", KEY_SET);
    // A listener of the same Envoy terminates TLS for the key server.
    xds.put(
        secret("idp-cert", authority.issue("idp.test")),
        staticCluster("keys", idp.address()),
        routesTo("keys", "keys"),
        story.envoy().listener("idp", "keys").withTls("idp-cert"));
    xds.push(
        trustBundle("idp-ca", Certificate.authority("other")),
        staticCluster("idp", story.envoy().address("idp")).with(upstreamTls("idp-ca")));
    story.envoy().start();
    provesStatus(story, "the shop answers", 200);
    story.healthy();

    story.step(
        "A JWT filter is rolled out, whose key server has a certificate from another authority.");
    story.acked(xds.push(web(story).withFilter(filter(""))));
    keepCalling(story, "web", "/", SIGNED_IN);
    provesStatus(story, "good tokens are refused", 401, SIGNED_IN);
    story.broken(
        error("auth-service-failing")
            .on(LISTENER, "web")
            .saying("company", "401")
            .related(CLUSTER, "idp"),
        error("upstream-tls-failing").on(CLUSTER, "idp").optional());

    story.heal("The right authority is trusted.");
    story.acked(xds.push(trustBundle("idp-ca", authority)));
    provesStatus(story, "good tokens pass", 200, SIGNED_IN);
    story.healed();
  }

  @Fault(
      name = "jwks-without-keys",
      summary = "The key server sends no keys; cached ones work until the listener changes")
  static void withoutKeys(Story story) {
    story.serveShop();
    Backend idp = story.bed().backend("idp");
    idp.serve("/keys", KEY_SET);
    String fetching = "cache_duration: 1s, async_fetch: {failed_refetch_duration: 0.3s}";
    HttpListener listener = web(story).withFilter(filter(fetching));
    story.envoy().xds().push(staticCluster("idp", idp.address()), listener);
    story.envoy().start();
    keepCalling(story, "web", "/", SIGNED_IN);
    provesStatus(story, "good tokens pass", 200, SIGNED_IN);
    story.healthy();

    story.step("The key server starts to answer 200 without keys.");
    idp.serve("/keys", "{}".getBytes(UTF_8));
    provesRising(story, "fetches fail", "http.web.jwt_authn.jwks_fetch_failed");
    provesStatus(story, "good tokens still pass", 200, SIGNED_IN);
    story.broken(
        warning("auth-service-failing")
            .on(LISTENER, "web")
            .saying("cached keys")
            .related(CLUSTER, "idp"));

    story.step("An unrelated change to the listener makes a new filter, which has no keys.");
    story.acked(story.envoy().xds().push(listener.withManager("server_name: shop")));
    provesStatus(story, "good tokens are refused", 401, SIGNED_IN);
    story.broken(error("auth-service-failing").on(LISTENER, "web").saying("401"));

    story.heal("The keys are back.");
    idp.serve("/keys", KEY_SET);
    provesStatus(story, "good tokens pass", 200, SIGNED_IN);
    story.healed();
  }

  private static String filter(String fetching) {
    return typed(
        "jwt",
        "filters.http.jwt_authn.v3.JwtAuthentication",
        """
        providers: {company: {issuer: idp, remote_jwks: {http_uri: {uri: 'https://idp.test/keys', cluster: idp, timeout: 10s}, %s}}},
        rules: [{match: {prefix: /}, requires: {provider_name: company}}]"""
            .formatted(fetching));
  }

  private static String token() {
    String signed =
        encoded("{\"alg\": \"HS256\"}".getBytes(UTF_8))
            + "."
            + encoded("{\"iss\": \"idp\"}".getBytes(UTF_8));
    return signed + "." + encoded(Hashing.hmacSha256(KEY).hashString(signed, UTF_8).asBytes());
  }

  private static String encoded(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
