package dev.afterack.alerts.receivers;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs as Standard Webhooks does. Each line of the secret is a key, so that keys can overlap. */
final class Signer {
  private static final String KEY = "signingKey";
  private static final String PREFIX = "whsec_";
  private static final String ALGORITHM = "HmacSHA256";
  private static final int SHORTEST_KEY_BYTES = 24;

  private final List<byte[]> keys;

  private Signer(List<byte[]> keys) {
    this.keys = keys;
  }

  static Signer read(Secret secret) {
    return new Signer(
        secret
            .read(KEY)
            .lines()
            .filter(line -> !line.isBlank())
            .map(line -> decode(secret, line.strip()))
            .toList());
  }

  /** The scheme's libraries decode a key with or without its prefix, so this does too. */
  private static byte[] decode(Secret secret, String line) {
    String expected = PREFIX + " and the output of `openssl rand -base64 32`";
    byte[] key;
    try {
      key =
          Base64.getDecoder()
              .decode(line.startsWith(PREFIX) ? line.substring(PREFIX.length()) : line);
    } catch (IllegalArgumentException e) {
      throw secret.invalid(KEY, "not base64", expected);
    }
    if (key.length < SHORTEST_KEY_BYTES) {
      throw secret.invalid(KEY, "under " + SHORTEST_KEY_BYTES + " bytes", expected);
    }
    return key;
  }

  List<String> secrets() {
    return keys.stream().map(Base64.getEncoder()::encodeToString).toList();
  }

  String sign(String id, long timestamp, byte[] body) throws GeneralSecurityException {
    List<String> signatures = new ArrayList<>();
    for (byte[] key : keys) {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key, ALGORITHM));
      mac.update((id + "." + timestamp + ".").getBytes(StandardCharsets.UTF_8));
      signatures.add("v1," + Base64.getEncoder().encodeToString(mac.doFinal(body)));
    }
    return String.join(" ", signatures);
  }
}
