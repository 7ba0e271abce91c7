package dev.afterack.alerts.receivers;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where and how one attempt is sent, with every file read. */
final class Destination {
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<String> secrets = new ArrayList<>();
  private final Duration timeout;
  private final @Nullable String trusted;
  private final @Nullable Url proxy;
  private Url url;

  private Destination(Url url, HttpSettings http) {
    this.url = url;
    timeout = http.timeout();
    trusted = http.caFile() == null ? null : certificates(Secret.inFile(http.caFile()));
    proxy = http.proxy() == null ? null : ProxyChoice.parse("proxy", http.proxy());
    secrets.addAll(url.secrets());
    headers.put("Content-Type", "application/json");
    headers.put("User-Agent", "Afterack");
    if (url.user() != null) {
      headers.put("Authorization", "Basic " + url.login());
    }
    if (http.bearerToken() != null) {
      headers.put("Authorization", "Bearer " + headerValue("bearerToken", http.bearerToken()));
    }
    http.headers()
        .forEach((name, value) -> headers.put(name, headerValue("headers." + name, value)));
  }

  /** May block. Throws {@link SettingException}. */
  static Destination read(String key, Secret url, HttpSettings http) {
    return new Destination(Url.parse(key, url, url.read(key)), http);
  }

  private String headerValue(String key, Secret secret) {
    String value = secret.read(key);
    if (!value.matches("[ -~]+")) {
      throw secret.invalid(key, "cannot be sent in a header", "one line of ASCII");
    }
    secrets.add(value);
    return value;
  }

  private static String certificates(Secret file) {
    String pem = file.read("caFile");
    try {
      var in = new ByteArrayInputStream(pem.getBytes(StandardCharsets.UTF_8));
      if (CertificateFactory.getInstance("X.509").generateCertificates(in).isEmpty()) {
        throw new CertificateException();
      }
      return pem;
    } catch (CertificateException e) {
      throw file.invalid("caFile", "no readable certificate", "PEM certificates");
    }
  }

  Destination endingIn(String path) {
    url = url.endingIn(path);
    return this;
  }

  Destination header(String name, String value) {
    headers.put(name, value);
    return this;
  }

  /** Names a further secret that the answer may echo. */
  Destination hiding(String secret) {
    secrets.add(secret);
    return this;
  }

  Url url() {
    return url;
  }

  Map<String, String> headers() {
    return headers;
  }

  List<String> secrets() {
    return secrets;
  }

  Duration timeout() {
    return timeout;
  }

  @Nullable String trusted() {
    return trusted;
  }

  @Nullable Url proxy() {
    return proxy;
  }
}
