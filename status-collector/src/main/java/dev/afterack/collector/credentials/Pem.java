package dev.afterack.collector.credentials;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** Reads PEM. Text around the blocks, and blocks of other kinds, are skipped. */
final class Pem {
  private static final String BEGIN = "-----BEGIN ";
  private static final Pattern BLOCK =
      Pattern.compile(BEGIN + "([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);
  private static final byte SEQUENCE = 0x30;
  private static final byte OCTET_STRING = 0x04;
  private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};

  private record Block(String label, String body) {
    byte[] der() {
      return Base64.getDecoder().decode(CharMatcher.whitespace().removeFrom(body));
    }
  }

  private Pem() {}

  static List<X509Certificate> certificates(Path file, String text) {
    List<X509Certificate> found = new ArrayList<>();
    for (Block block : blocks(file, text)) {
      if (block.label().matches("(X509 |TRUSTED )?CERTIFICATE")) {
        try {
          found.add(
              (X509Certificate)
                  CertificateFactory.getInstance("X.509")
                      .generateCertificate(new ByteArrayInputStream(block.der())));
        } catch (CertificateException | IllegalArgumentException e) {
          throw bad(file, "certificate " + (found.size() + 1) + " is corrupt", "X.509 in PEM");
        }
      }
    }
    if (found.isEmpty()) {
      throw bad(file, "no certificate", "PEM, with BEGIN CERTIFICATE");
    }
    return found;
  }

  /** The key that belongs to the certificate, from PKCS #8, PKCS #1 or SEC 1. */
  static PrivateKey keyOf(X509Certificate certificate, Path file, String text) {
    Block block =
        blocks(file, text).stream()
            .filter(each -> each.label().endsWith("PRIVATE KEY"))
            .findFirst()
            .orElseThrow(() -> bad(file, "no private key", "PEM, with BEGIN PRIVATE KEY"));
    if (block.label().startsWith("ENCRYPTED") || block.body().contains("Proc-Type:")) {
      throw bad(file, "an encrypted key", "one without a passphrase, as `openssl pkey` writes it");
    }
    PublicKey publicKey = certificate.getPublicKey();
    try {
      byte[] der =
          block.label().equals("PRIVATE KEY") ? block.der() : pkcs8(block.der(), publicKey);
      PrivateKey key =
          KeyFactory.getInstance(publicKey.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(der));
      if (arePair(key, publicKey)) {
        return key;
      }
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      // A key of another kind fails here, and the cause may quote it.
    }
    throw bad(file, "the key does not fit", "the RSA, EC or EdDSA key of the first certificate");
  }

  private static List<Block> blocks(Path file, String text) {
    List<Block> blocks =
        BLOCK.matcher(text).results().map(m -> new Block(m.group(1), m.group(2))).toList();
    if (blocks.size() != text.split(BEGIN, -1).length - 1) {
      throw bad(file, "it is cut short", "an END line for each BEGIN line");
    }
    return blocks;
  }

  private static boolean arePair(PrivateKey key, PublicKey publicKey)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    signature.update(VERSION_ZERO);
    byte[] signed = signature.sign();
    signature.initVerify(publicKey);
    signature.update(VERSION_ZERO);
    return signature.verify(signed);
  }

  /** The JDK reads only PKCS #8: the bare key behind the algorithm that its public key names. */
  private static byte[] pkcs8(byte[] bareKey, PublicKey publicKey) {
    byte[] info = publicKey.getEncoded();
    int start = info[1] < 0 ? 2 + (info[1] & 0x7f) : 2;
    byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
    return der(SEQUENCE, Bytes.concat(VERSION_ZERO, algorithm, der(OCTET_STRING, bareKey)));
  }

  private static byte[] der(byte tag, byte[] contents) {
    int size = contents.length;
    byte[] head;
    if (size < 0x80) {
      head = new byte[] {tag, (byte) size};
    } else if (size < 0x100) {
      head = new byte[] {tag, (byte) 0x81, (byte) size};
    } else {
      head = new byte[] {tag, (byte) 0x82, (byte) (size >> 8), (byte) size};
    }
    return Bytes.concat(head, contents);
  }

  private static IllegalArgumentException bad(Path file, String found, String expected) {
    return new IllegalArgumentException(file + ": " + found + " (expected: " + expected + ")");
  }
}
