package dev.afterack.collector.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.google.common.hash.Hashing;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import java.io.IOException;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In every example, {@code hunter2} must go and {@code shown} must stay. */
class RedactionTest {
  private static final String KEY =
      "-----BEGIN EC PRIVATE KEY-----\nhunter2\n-----END EC PRIVATE KEY-----\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'name':'shown','tls_certificate':{'private_key':{'inline_string':'hunter2'}}}",
        "{'request_headers_to_add':[{'header':{'key':'shown','value':'hunter2'}}]}",
        "{'type_url':'shown','value':{'responseHeadersToAdd':[{'header':{'value':'hunter2'}}]}}",
        "{'initial_metadata':[{'key':'shown','value':'hunter2'}]}",
        "{'mutations':{'request_mutations':[{'remove':'shown'},{'append':{'header':{'value':'hunter2'}}}]}}",
        "{'query_parameter_mutations':[{'append':{'record':{'key':'shown','value':'hunter2'}}}]}",
        "{'vm_config':{'configuration':{'@type':'shown','value':{'a':['hunter2']}}}}",
        "{'environment_variables':{'host_env_keys':['shown'],'key_values':{'A':'hunter2'}}}",
        "{'credentials':{'token_secret':{'name':'shown'},'client_id':'hunter2'}}",
        "{'credential':{'typed_config':{'token_endpoint':{'cluster':'shown'},'apiKey':'hunter2'}}}",
        "{'http_uri':{'cluster':'shown','uri':'https://bob:hunter2@idp.test/keys'}}",
        "{'http_uri':{'cluster':'shown','uri':'https://idp.test/keys?k=hunter2'}}",
        "{'http_health_check':{'host':'shown','path':'/health?k=hunter2'}}",
        "{'name':'shown','setting':'Bearer 0a1b2c3d.hunter2'}",
        "{'name':'shown','setting':'bearer 0a1b2c3d.hunter2'}",
        "{'headers':{'X-Tenant':'hunter2'},'match':{'headers':[{'string_match':{'exact':'shown'}}]}}",
        "{'filter_metadata':{'envoy.lb':{'token':'shown'},'shop':{'token':'hunter2'}}}",
        "{'providers':{'id_token':{'issuer':'shown','local_jwks':{'inline_string':'hunter2'}}}}",
        "{'node':{'metadata':{'dataplane.proxyType':'shown','ANYTHING':'hunter2'}}}",
        "{'static_resources':{'secrets':[{'x':'shown','generic_secret':{'secret':{'filename':'hunter2'}}}]}}",
        "{'name':'xdstp://a/b/c?shown=1','note':'-----BEGIN PRIVATE KEY-----\\nhunter2'}",
      })
  void removesSecretsFromTreesAndFromTheirJson(String example) throws IOException {
    Value redacted = Redaction.ofResource(tree(example));

    assertThat(redacted.toString()).contains("shown").doesNotContain("hunter2");
    assertThat(Redaction.ofResource(redacted)).isEqualTo(redacted);
    assertThat(Redaction.ofResource(tree(example.replace("hunter2", "hunter3"))))
        .isNotEqualTo(redacted);
    scrubsWhereverCut("Unable to parse JSON: " + example.replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "failed: name: \"shown\"\ntls_certificate {\n  password {\n    filename: \"hunter2\"\n  }\n}",
        "goo.gle/debugstr a { inline_bytes: \"\\000\\\"}\\\\hunter2\" } name: \"shown\"",
        "typed_config { type_url: \"shown\" value: \"\\n\\007hunter2\" } 17: \"hunter2\"",
        "configuration { [type.googleapis.com/a.B] { x: \"hunter2\" } } vm_id: \"shown\"",
        "value { fields { key: \"apiKey\" value { string_value: \"hunter2\" } }"
            + " fields { key: \"mode\" value { string_value: \"shown\" } } }",
        "bad regex: \"a{ for shown: inline_code: \"hunter2\"",
        "note: \"{\\\"password\\\":\\\"hunter2\\\"}\" name: \"shown\"",
        "shown: script load error: [string \"a = 'hunter2'...\"]:1: unexpected symbol near ''hunter2''",
        "shown: Incorrect configuration: hunter2%. Couldn't find valid command at position 7",
        "shown: cannot load " + KEY,
      })
  void scrubsTextFormatAndProse(String text) {
    scrubsWhereverCut(text);
  }

  private static void scrubsWhereverCut(String text) {
    assertThat(Redaction.ofText(text)).contains("shown");
    for (int end = 0; end <= text.length(); end++) {
      // Without its "@", the start of a URI's user info cannot be told from a host and port.
      boolean insideUserInfo = text.indexOf("@idp", end) > 0;
      if (!insideUserInfo) {
        assertThat(Redaction.ofText(text.substring(0, end))).doesNotContain("hunt");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Error adding/updating listener(s) token: Unknown static secret: shop-cert",
        "Failed to load private key from <inline>, Cause: error:0b000074:KEY_VALUES_MISMATCH",
        "cannot bind '0.0.0.0:80': Address already in use",
        "route: unknown cluster 'outbound|80||api.test'",
      })
  void leavesPlainReasonsAlone(String reason) {
    assertThat(Redaction.ofText(reason)).isEqualTo(reason);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a", "{", "a: \"", "\"", "://?@", "[string \"", " near '", "Bearer ", "/?"})
  void boundsTheLengthOfAnyText(String piece) {
    assertThat(Redaction.ofText(piece.repeat(300_000)))
        .hasSizeLessThanOrEqualTo(Redaction.MAX_TEXT_LENGTH)
        .endsWith("(truncated)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a", "ab"})
  void findsKeysInBase64(String before) throws IOException {
    String encoded = Base64.getEncoder().encodeToString((before + KEY).getBytes(UTF_8));

    assertThat(Redaction.ofResource(tree("{'blob':'" + encoded + "'}")).get("blob"))
        .isInstanceOf(Value.Redacted.class);
    assertThat(Redaction.ofText("bad " + encoded)).isEqualTo("bad [redacted]");
  }

  @Test
  void aLongTextKeepsItsFirstNameAndItsClosingReason() {
    assertThat(Redaction.ofText("name: \"web\" " + "a { } ".repeat(5000) + ": the reason"))
        .hasSizeLessThanOrEqualTo(Redaction.MAX_TEXT_LENGTH)
        .startsWith("name: \"web\"")
        .endsWith(": the reason");
  }

  @Test
  void fingerprintsDecodedBytesUnlessTheSenderRedactedThem() throws IOException {
    Value tree =
        Redaction.ofResource(
            tree(
                "{'a':{'inline_bytes':'YWJj'},'b':{'inline_bytes':'W3JlZGFjdGVkXQ=='},'c':'[redacted]'}"));

    assertThat(tree.at("a", "inline_bytes"))
        .isEqualTo(new Value.Redacted(Hashing.sha256().hashString("abc", UTF_8).toString()));
    assertThat(tree.at("b", "inline_bytes")).isEqualTo(Value.Redacted.BY_SENDER);
    assertThat(tree.get("c")).isEqualTo(Value.Redacted.BY_SENDER);
  }

  @Test
  void marksABundleWithACertificateThatDoesNotParse() throws IOException {
    String pem = "-----BEGIN CERTIFICATE-----\\nYWJj\\n-----END CERTIFICATE-----";

    assertThat(Redaction.ofResource(tree("{'trusted_ca':{'inline_string':'" + pem + "'}}")))
        .isEqualTo(
            Redaction.ofResource(
                Redaction.ofResource(tree("{'trusted_ca':{'inline_string':'" + pem + "'}}"))))
        .extracting(tree -> tree.get("trusted_ca").toString())
        .isEqualTo("{\"@certificates\":[],\"@undecoded\":true,\"inline_string\":\"[redacted]\"}");
  }

  @Test
  void endpointsAreSharedWhateverTheirOrderAndHealth() throws IOException {
    Contents contents = new Contents();
    String a = "{'endpoint':{'address':'a'}}";
    String sickA =
        "{'endpoint':{'address':'a','health_check_config':{}},'health_status':'UNHEALTHY'}";
    String heavyA = "{'endpoint':{'address':'a'},'load_balancing_weight':2}";
    String b = "{'endpoint':{'address':'b'}}";

    assertThat(endpoints(contents, a, b)).isSameAs(endpoints(contents, b, sickA));
    assertThat(endpoints(contents, a, heavyA))
        .isNotEqualTo(endpoints(contents, heavyA, a))
        .isNotEqualTo(endpoints(contents, a));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{'a':", "[1,", "{'a':1"})
  void refusesJsonThatIsCutShort(String json) {
    assertThatThrownBy(() -> tree(json)).isInstanceOf(IOException.class);
  }

  @Test
  void refusesDeepJson() {
    assertThatThrownBy(() -> tree("[".repeat(201) + "]".repeat(201)))
        .hasMessageContaining("at most 200 levels");
  }

  private static Content endpoints(Contents contents, String... hosts) throws IOException {
    return contents.admit(
        ResourceType.ENDPOINTS,
        tree("{'endpoints':[{'lb_endpoints':[" + String.join(",", hosts) + "]}]}"));
  }

  private static Value tree(String json) throws IOException {
    return JsonTrees.read(new JsonFactory().createParser(json.replace('\'', '"')));
  }
}
