package dev.afterack.controlplane;

import static dev.afterack.controlplane.Fixtures.CERTIFICATE;
import static dev.afterack.controlplane.Fixtures.KEY;
import static dev.afterack.controlplane.Fixtures.parse;
import static dev.afterack.controlplane.Fixtures.secret;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.xds.type.v3.TypedStruct;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import io.envoyproxy.envoy.config.cluster.v3.Cluster;
import io.envoyproxy.envoy.config.core.v3.TransportSocket;
import io.envoyproxy.envoy.extensions.filters.http.ext_authz.v3.CheckSettings;
import io.envoyproxy.envoy.extensions.transport_sockets.tls.v3.CommonTlsContext;
import io.envoyproxy.envoy.extensions.transport_sockets.tls.v3.Secret;
import io.envoyproxy.envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
  private final MessageTypes types = new MessageTypes(List.of());
  private final Redactor redactor = new Redactor(types);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tls_certificate { certificate_chain { filename: 'c' } private_key { filename: '%s' } }",
        "tls_certificate { pkcs12 { inline_bytes: '%1$s' } password { inline_string: '%1$s' } }",
        "session_ticket_keys { keys { inline_bytes: '%1$s' } keys { inline_bytes: '%1$s' } }",
        "generic_secret { secrets { key: 'kept' value { inline_string: '%s' } } }",
        "validation_context { trusted_ca { inline_string: 'kept' } }"
      })
  @SuppressWarnings("FormatStringAnnotation")
  void replacesSensitiveValuesAsEnvoyDoes(String secret) {
    assertThat(redactor.redact(Any.pack(parse(Secret.class, secret.formatted("hunter2")))))
        .isEqualTo(Any.pack(parse(Secret.class, secret.formatted("[redacted]"))));
  }

  @Test
  void walksIntoNestedTlsContexts() {
    assertThat(redactor.redact(clusterWith(Any.pack(tls(CERTIFICATE + KEY + CERTIFICATE, KEY)))))
        .isEqualTo(
            clusterWith(Any.pack(tls(CERTIFICATE + "[redacted]" + CERTIFICATE, "[redacted]"))));
  }

  @Test
  void keepsTheKeysOfASensitiveMap() {
    assertThat(
            redactor.redact(
                Any.pack(
                    CheckSettings.newBuilder()
                        .putContextExtensions("a", "1")
                        .putContextExtensions("b", "2")
                        .build())))
        .isEqualTo(
            Any.pack(
                CheckSettings.newBuilder()
                    .putContextExtensions("a", "[redacted]")
                    .putContextExtensions("b", "[redacted]")
                    .build()));
  }

  @Test
  void readsATypedStructAsItsType() {
    assertThat(redactor.redact(typedStruct("aHVudGVyMg==")))
        .isEqualTo(typedStruct("W3JlZGFjdGVkXQ=="));
  }

  @Test
  void keepsAnUnknownTypeUnlessItHoldsAKeyOrIsSensitive() {
    assertThat(redactor.redact(clusterWith(unknown("plain"))))
        .isEqualTo(clusterWith(unknown("plain")));
    assertThat(redactor.redact(clusterWith(unknown(KEY)))).isEqualTo(clusterWith(unknown("")));
    assertThat(redactor.redact(keyProvider(unknown("pin")))).isEqualTo(keyProvider(unknown("")));
  }

  @Test
  void dropsAKnownTypeThatDoesNotParse() {
    Any cutShort =
        Any.pack(tls("chain", "hunter2")).toBuilder()
            .setValue(tls("chain", "hunter2").toByteString().concat(ByteString.copyFromUtf8("\n")))
            .build();
    assertThat(redactor.redact(cutShort).getValue()).isEmpty();
  }

  @Test
  void redactsATypeThatTheUserNames() throws Exception {
    var options =
        com.google.protobuf.DescriptorProtos.FieldOptions.newBuilder()
            .setExtension(udpa.annotations.Sensitive.sensitive, true);
    var file =
        parse(
            com.google.protobuf.DescriptorProtos.FileDescriptorProto.class,
            "name: 'a.proto' package: 'acme' message_type { name: 'Auth' field { name: 'token' number: 1 type: TYPE_STRING } }")
            .toBuilder();
    file.getMessageTypeBuilder(0).getFieldBuilder(0).setOptions(options);
    var type =
        com.google.protobuf.Descriptors.FileDescriptor.buildFrom(
                file.build(), new com.google.protobuf.Descriptors.FileDescriptor[0])
            .findMessageTypeByName("Auth");
    Message auth =
        DynamicMessage.newBuilder(type).setField(type.findFieldByName("token"), "hunter2").build();

    Any redacted = new Redactor(new MessageTypes(List.of(auth))).redact(Any.pack(auth));
    assertThat(redacted.getValue().toStringUtf8()).contains("[redacted]").doesNotContain("hunter2");
  }

  @Test
  void redactsAResourceOnceForAllNodesAndRequests() {
    ContentsPool pool = new ContentsPool(types);
    Contents sent = pool.sent(Any.pack(secret("s", CERTIFICATE, KEY)));
    assertThat(pool.intended(secret("s", CERTIFICATE, KEY)).redacted()).isSameAs(sent.redacted());
  }

  private static UpstreamTlsContext tls(String chain, String key) {
    return UpstreamTlsContext.newBuilder()
        .setSni("kept")
        .setCommonTlsContext(
            CommonTlsContext.newBuilder()
                .addTlsCertificates(secret("", chain, key).getTlsCertificate()))
        .build();
  }

  private static Any clusterWith(Any transport) {
    return Any.pack(
        Cluster.newBuilder()
            .setName("a")
            .setTransportSocket(TransportSocket.newBuilder().setTypedConfig(transport))
            .build());
  }

  private static Any unknown(String value) {
    return Any.newBuilder()
        .setTypeUrl("example.com/acme.Unknown")
        .setValue(ByteString.copyFromUtf8(value))
        .build();
  }

  private static Any keyProvider(Any config) {
    Secret.Builder secret = Secret.newBuilder();
    secret.getTlsCertificateBuilder().getPrivateKeyProviderBuilder().setTypedConfig(config);
    return Any.pack(secret.build());
  }

  private static Any typedStruct(String key) {
    return Any.pack(
        parse(
            TypedStruct.class,
            """
        type_url: 'type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.TlsCertificate'
        value {
          fields { key: 'privateKey' value { struct_value {
            fields { key: 'inline_bytes' value { string_value: '%s' } } } } }
          fields { key: 'certificate_chain' value { struct_value {
            fields { key: 'inline_string' value { string_value: 'kept' } } } } }
        }"""
                .formatted(key)));
  }
}
