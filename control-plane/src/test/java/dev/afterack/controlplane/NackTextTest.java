package dev.afterack.controlplane;

import static org.assertj.core.api.Assertions.assertThat;

import io.envoyproxy.envoy.extensions.transport_sockets.tls.v3.Secret;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NackTextTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "name: \"s\" tls_certificate { private_key { inline_string: \"} \\\" hunter2\" } } end",
        "tls_certificate {\n  password {\n    filename: \"hunter2\"\n  }\n} end",
        "{\"name\":\"s\",\"privateKey\":{\"inlineBytes\":\"hunter2\"}} end",
        "{\"keys\": [{\"filename\": \"hunter2\"}]} end",
        "secret_access_key: \"hunter2\" end",
        "fields { key: \"private_key\" value { struct_value { string_value: \"hunter2\" } } } end",
        "typed_config { type_url: \"example.com/acme.Auth\" value: \"\\n\\007hunter2\" } end",
        "bad: -----BEGIN RSA PRIVATE KEY-----\\nhunter2\\n-----END RSA PRIVATE KEY----- end"
      })
  void removesTheValueHoweverTheTextIsCut(String text) {
    assertThat(NackText.scrub(text)).contains("[redacted]").endsWith(" end");
    for (int length = 0; length <= text.length(); length++) {
      assertThat(NackText.scrub(text.substring(0, length))).doesNotContain("hunt");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Failed to load private key from <inline>, Cause: error:0b000074:X.509 certificate routines:OPENSSL_internal:KEY_VALUES_MISMATCH",
        "Error adding/updating cluster(s) users: Invalid path: /etc/keys",
        "Unknown static secret: server_cert"
      })
  void leavesProseAlone(String text) {
    assertThat(NackText.scrub(text)).isEqualTo(text);
  }

  @Test
  void boundsTheLength() {
    assertThat(NackText.scrub("x".repeat(1_000_000)))
        .hasSizeLessThan(NackText.MAX_LENGTH + 20)
        .endsWith("(truncated)");
  }

  @Test
  void knowsEveryFieldThatEnvoysApiMarksSensitive() throws Exception {
    Pattern sensitive =
        Pattern.compile("(\\w++) = \\d++\\s*+\\[[^;]*\\(udpa\\.annotations\\.sensitive\\) = true");
    Set<String> fields = new HashSet<>();
    try (JarFile api =
        new JarFile(
            new File(Secret.class.getProtectionDomain().getCodeSource().getLocation().toURI()))) {
      for (JarEntry entry : Collections.list(api.entries())) {
        if (entry.getName().endsWith(".proto")) {
          String proto =
              new String(api.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8);
          if (proto.contains("annotations.sensitive")) {
            sensitive.matcher(proto).results().forEach(match -> fields.add(match.group(1)));
          }
        }
      }
    }
    // These two are sensitive only inside private_key_provider, which goes whole.
    fields.removeAll(Set.of("config", "typed_config"));
    assertThat(fields)
        .contains("private_key")
        .allSatisfy(
            field ->
                assertThat(NackText.scrub(field + " { filename: \"hunter2\" }"))
                    .doesNotContain("hunter2"));
  }
}
