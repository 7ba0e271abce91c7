package dev.afterack.controlplane.client;

import com.google.common.hash.Hashing;
import java.math.BigInteger;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import org.jspecify.annotations.Nullable;

/** A question for {@link AfterackClient#ask} or {@link AfterackClient#await}. Immutable. */
public final class Gate {
  final String name;
  final Parameters parameters;

  /** The resource whose contents are asked about, if any. */
  final @Nullable ResourceId subject;

  private Gate(String name, @Nullable ResourceId subject, Parameters parameters) {
    this.subject = subject;
    this.name = name;
    this.parameters = parameters;
  }

  /** Are these contents in effect, with all that they need, for old connections too? */
  public static Gate effective(ResourceId resource, Wanted wanted, Proxies proxies) {
    return new Gate("effective", resource, proxies.parameters.plus(wanted.parameters))
        .with("resource", resource.toString());
  }

  /** Can traffic be shifted to these proxies? */
  public static Gate traffic(Proxies proxies) {
    return new Gate("traffic", null, proxies.parameters);
  }

  /** Do new connections get the certificate that has this serial? */
  public static Gate certificate(String secret, BigInteger serial, Proxies proxies) {
    return ofSecret(secret, proxies).with("serial", serial.toString(16));
  }

  /** Do new connections get this very certificate? */
  public static Gate certificate(String secret, X509Certificate certificate, Proxies proxies)
      throws CertificateEncodingException {
    return ofSecret(secret, proxies)
        .with("sha256", Hashing.sha256().hashBytes(certificate.getEncoded()).toString());
  }

  /** Has this proxy loaded all that its listeners need, once since it started? */
  public static Gate readiness(String proxy) {
    return new Gate("readiness", null, Proxies.id(proxy).parameters);
  }

  /** Adds any other parameter of the gate, such as {@code with("drained", "false")}. */
  public Gate with(String parameter, String value) {
    return new Gate(name, subject, parameters.plus(parameter, value));
  }

  private static Gate ofSecret(String secret, Proxies proxies) {
    return new Gate("certificate", ResourceId.secret(secret), proxies.parameters)
        .with("secret", secret);
  }

  @Override
  public String toString() {
    return "/gates/" + name + "?" + parameters;
  }
}
