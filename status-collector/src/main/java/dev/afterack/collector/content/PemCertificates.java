package dev.afterack.collector.content;

import com.google.common.hash.Hashing;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.content.Value;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Takes the public facts from the certificates in a PEM text, whatever lies between them. */
final class PemCertificates {
  private static final Pattern BEGIN =
      Pattern.compile("-----BEGIN (?:TRUSTED |X509 )?CERTIFICATE-----");
  private static final Pattern BLOCK =
      Pattern.compile(BEGIN.pattern() + "([A-Za-z0-9+/=\\s]++)-----END ");

  /** The tags of email, DNS, URI and IP names in RFC 5280. */
  private static final Set<Integer> NAME_KINDS = Set.of(1, 2, 6, 7);

  private PemCertificates() {}

  static Value in(String pem) {
    return new Value.Items(
        BLOCK
            .matcher(pem)
            .results()
            .flatMap(block -> parse(block.group(1)).stream())
            .map(Certificate::toValue)
            .toList());
  }

  static long blocksBegunIn(String pem) {
    return BEGIN.matcher(pem).results().count();
  }

  private static Optional<Certificate> parse(String base64) {
    try {
      X509Certificate certificate =
          (X509Certificate)
              CertificateFactory.getInstance("X.509")
                  .generateCertificate(
                      new ByteArrayInputStream(Base64.getMimeDecoder().decode(base64)));
      return Optional.of(
          new Certificate(
              certificate.getSerialNumber().toString(16),
              Hashing.sha256().hashBytes(certificate.getEncoded()).toString(),
              certificate.getNotBefore().toInstant(),
              certificate.getNotAfter().toInstant(),
              names(certificate)));
    } catch (CertificateException | IllegalArgumentException notACertificate) {
      return Optional.empty();
    }
  }

  private static List<String> names(X509Certificate certificate) throws CertificateException {
    Collection<List<?>> alternatives = certificate.getSubjectAlternativeNames();
    List<String> names = new ArrayList<>();
    if (alternatives != null) {
      for (List<?> alternative : alternatives) {
        if (alternative.get(0) instanceof Integer kind && NAME_KINDS.contains(kind)) {
          names.add(alternative.get(1).toString());
        }
      }
    }
    return names;
  }
}
