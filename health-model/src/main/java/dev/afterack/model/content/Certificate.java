package dev.afterack.model.content;

import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * The public facts of an X.509 certificate. Where a data source holds certificates inline, its
 * bytes are redacted and these stand beside them, in order, under {@link Value#CERTIFICATES}.
 *
 * @param serial lower-case hex without leading zeros, so that equal numbers are equal strings
 * @param sha256 of the DER encoding, in lower-case hex; empty where the source does not give it
 * @param names the subject alternative names
 */
public record Certificate(
    String serial, String sha256, Instant notBefore, Instant notAfter, List<String> names) {

  public Certificate {
    serial = new BigInteger(serial, 16).toString(16);
    names = List.copyOf(names);
  }

  /** The certificates that a data source holds inline; empty if it names a file. */
  public static List<Certificate> in(Value dataSource) {
    return dataSource.get(Value.CERTIFICATES).items().stream().map(Certificate::from).toList();
  }

  private static Certificate from(Value value) {
    return new Certificate(
        value.get("serial").text(),
        value.get("sha256").text(),
        Instant.parse(value.get("not_before").text()),
        Instant.parse(value.get("not_after").text()),
        value.get("names").items().stream().map(Value::text).toList());
  }

  public Value toValue() {
    return Struct.of(
        Map.of(
            "serial", new Value.Text(serial),
            "sha256", new Value.Text(sha256),
            "not_before", new Value.Text(notBefore.toString()),
            "not_after", new Value.Text(notAfter.toString()),
            "names", new Value.Items(names.stream().<Value>map(Value.Text::new).toList())));
  }
}
