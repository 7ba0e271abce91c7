package dev.afterack.model.evidence;

import dev.afterack.model.content.Certificate;
import java.util.List;

/**
 * A connection that the model would like made to one of a proxy's listeners. It equals a later
 * probe only while the process, the listener and the certificates are the same, so that a result
 * from the midst of a change is not judged.
 *
 * @param address what the listener is bound to, which need not be where it can or may be reached
 * @param serverName empty to send none
 * @param certificates those that the handshake may get; empty for a plain TCP connection
 * @param inputs names the process and the listener's contents
 * @param rsaOnly whether to behave as an old client, which a chain with two kinds of key gives RSA
 */
public record Probe(
    String listener,
    String address,
    int port,
    String serverName,
    List<Certificate> certificates,
    String inputs,
    boolean rsaOnly) {

  /** As a current client. */
  public Probe(
      String listener,
      String address,
      int port,
      String serverName,
      List<Certificate> certificates,
      String inputs) {
    this(listener, address, port, serverName, certificates, inputs, false);
  }

  public boolean isHandshake() {
    return !certificates.isEmpty();
  }
}
