package dev.afterack.server.config;

import dev.afterack.collector.credentials.Credentials;
import dev.afterack.collector.credentials.HeaderSecret;
import dev.afterack.collector.credentials.Tls;
import dev.afterack.collector.credentials.TlsSettings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys {@code tls}, {@code headers} and {@code bearerToken}, which sources have in common. */
final class CredentialsSection {
  private static final List<String> KEYS =
      List.of("tls", "headers", "bearerToken", "bearerTokenFile");

  private CredentialsSection() {}

  /** These keys and the section's own, for {@link ConfigNode#withKeys}. */
  static String[] keysAnd(String... others) {
    return Stream.concat(Stream.of(others), KEYS.stream()).toArray(String[]::new);
  }

  static boolean isIn(ConfigNode section) {
    return section.isMapping() && KEYS.stream().anyMatch(section.entries()::containsKey);
  }

  static Credentials read(ConfigNode section) {
    Tls tls = section.entries().containsKey("tls") ? clientTls(section.get("tls")) : null;
    HeaderSecret token = secret(section, "bearerToken").orElse(null);
    ConfigNode listed = section.get("headers").secret();
    Map<String, HeaderSecret> headers = new LinkedHashMap<>();
    listed.entries().forEach((name, value) -> headers.put(name, header(listed, name, value)));
    return at(listed, () -> new Credentials(tls, token, headers));
  }

  /** What is given either as {@code KEY}, or in the file that {@code KEYFile} names. */
  static Optional<HeaderSecret> secret(ConfigNode section, String key) {
    ConfigNode named = section.secret().get(key + "File");
    return Secrets.text(section, key)
        .map(
            text ->
                named
                    .path("a file")
                    .map(file -> at(named, () -> HeaderSecret.inFile(file)))
                    .orElseGet(() -> at(section.get(key), () -> HeaderSecret.of(text))));
  }

  /** The certificate that Afterack serves. */
  static Tls serverTls(ConfigNode tls) {
    tls.secret().withKeys("certFile", "keyFile");
    Path certFile = file(tls, "certFile");
    if (certFile == null) {
      throw tls.error("no certFile (expected: {certFile: FILE, keyFile: FILE})");
    }
    Path keyFile = file(tls, "keyFile");
    return at(tls, () -> Tls.load(new TlsSettings(null, certFile, keyFile, null, false)));
  }

  private static @Nullable Tls clientTls(ConfigNode tls) {
    if (!tls.isMapping()) {
      boolean on = tls.secret().required("true, false or a mapping", Values::flag);
      return on ? Tls.load(TlsSettings.DEFAULT) : null;
    }
    tls.withKeys("caFile", "certFile", "keyFile", "serverName", "insecureSkipVerify");
    Path caFile = file(tls, "caFile");
    Path certFile = file(tls, "certFile");
    Path keyFile = file(tls, "keyFile");
    String name =
        tls.get("serverName").optional("a host name", CredentialsSection::hostName).orElse(null);
    boolean insecure =
        tls.get("insecureSkipVerify").optional("true or false", Values::flag).orElse(false);
    return at(tls, () -> Tls.load(new TlsSettings(caFile, certFile, keyFile, name, insecure)));
  }

  private static HeaderSecret header(ConfigNode listed, String name, ConfigNode value) {
    // The name is checked first, since every later complaint would show it.
    at(listed, () -> new Credentials(null, null, Map.of(name, HeaderSecret.of("-"))));
    if (!value.isMapping()) {
      return value.required("text, or {valueFile: FILE}", HeaderSecret::of);
    }
    return secret(value.withKeys("value", "valueFile"), "value")
        .orElseThrow(() -> value.error("no value (expected: text, or {valueFile: FILE})"));
  }

  private static @Nullable Path file(ConfigNode tls, String key) {
    ConfigNode node = tls.secret().get(key);
    Path file = node.path("the path of a PEM file").orElse(null);
    // A complaint about the file would name it, and so quote a key that was pasted in its place.
    if (file != null && file.toString().matches("(?s).*(-----BEGIN|LS0tLS1CRUdJT).*")) {
      throw node.wrong("the path of a PEM file, not its contents");
    }
    return file;
  }

  private static String hostName(String text) {
    if (!text.matches("[A-Za-z0-9][\\w.-]*")) {
      throw new IllegalArgumentException("(expected: a host name, without a scheme or port)");
    }
    return text;
  }

  private static <T> T at(ConfigNode place, Supplier<T> maker) {
    try {
      return maker.get();
    } catch (IllegalArgumentException e) {
      throw place.error(String.valueOf(e.getMessage()));
    }
  }
}
