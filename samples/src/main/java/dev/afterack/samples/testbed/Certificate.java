package dev.afterack.samples.testbed;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/** A certificate and a private key, made on the spot. */
public final class Certificate {
  private static final SecureRandom RANDOM = new SecureRandom();

  private final X509Certificate x509;
  private final PrivateKey key;

  private Certificate(X509Certificate x509, PrivateKey key) {
    this.x509 = x509;
    this.key = key;
  }

  public static Certificate authority(String name) {
    return create(name, null, Duration.ofDays(-1), Duration.ofDays(3650));
  }

  /** A leaf for {@code dnsName} that this authority signs, valid for 90 days. */
  public Certificate issue(String dnsName) {
    return issue(dnsName, Duration.ofHours(-1), Duration.ofDays(90));
  }

  /** A leaf whose validity starts and ends at these distances from now. */
  public Certificate issue(String dnsName, Duration from, Duration until) {
    return create(dnsName, this, from, until);
  }

  /** This certificate, paired with a key that is not its own. */
  public Certificate withKeyOf(Certificate other) {
    return new Certificate(x509, other.key);
  }

  /** In lower-case hex, as Envoy prints it. */
  public String serial() {
    return serialOf(x509);
  }

  public String pem() {
    try {
      return pem("CERTIFICATE", x509.getEncoded());
    } catch (GeneralSecurityException e) {
      throw new TestBedException("cannot encode a certificate", e);
    }
  }

  /** The fingerprint of its DER encoding, in lower-case hex. */
  public String sha256() {
    try {
      return Hashing.sha256().hashBytes(x509.getEncoded()).toString();
    } catch (GeneralSecurityException e) {
      throw new TestBedException("cannot encode a certificate", e);
    }
  }

  public String keyPem() {
    return pem("PRIVATE KEY", key.getEncoded());
  }

  static String serialOf(X509Certificate certificate) {
    return certificate.getSerialNumber().toString(16);
  }

  KeyManager[] keyManagers() throws GeneralSecurityException, IOException {
    char[] password = "testbed".toCharArray();
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("key", key, password, new X509Certificate[] {x509});
    var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, password);
    return factory.getKeyManagers();
  }

  private static String pem(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(der);
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted(label, body);
  }

  private static Certificate create(
      String name, @Nullable Certificate issuer, Duration from, Duration until) {
    try {
      var generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256);
      KeyPair keys = generator.generateKeyPair();
      var subject = new X500Name("CN=" + name);
      var builder =
          new JcaX509v3CertificateBuilder(
              issuer == null
                  ? subject
                  : X500Name.getInstance(issuer.x509.getSubjectX500Principal().getEncoded()),
              new BigInteger(46, RANDOM).setBit(46),
              Date.from(Instant.now().plus(from)),
              Date.from(Instant.now().plus(until)),
              subject,
              keys.getPublic());
      builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(issuer == null));
      if (issuer != null) {
        var names = new GeneralNames(new GeneralName(GeneralName.dNSName, name));
        builder.addExtension(Extension.subjectAlternativeName, false, names);
      }
      var signer =
          new JcaContentSignerBuilder("SHA256withECDSA")
              .build(issuer == null ? keys.getPrivate() : issuer.key);
      return new Certificate(
          new JcaX509CertificateConverter().getCertificate(builder.build(signer)),
          keys.getPrivate());
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new TestBedException("cannot make a certificate for " + name, e);
    }
  }
}
