package dev.afterack.samples.reach;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.collector.credentials.Tls;
import dev.afterack.collector.credentials.TlsSettings;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.cli.AfterackCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Afterack's own certificate, and the PEM forms that it reads. */
class ServerTlsTest {
  @AutoClose private final TestBed bed = new TestBed(Protocol.DELTA);

  @Test
  void itServesEachNewPairAndTheCommandLineTrustsItsAuthority() {
    Certificate ca = Certificate.authority("CA");
    Certificate first = ca.issue("localhost");
    Certificate second = ca.issue("localhost");
    Path caFile = bed.write(Path.of("ca.crt"), ca.pem());
    bed.write(Path.of("tls.crt"), first.pem());
    bed.write(Path.of("tls.key"), first.keyPem());
    bed.write(Path.of("targets.json"), "[]");
    URI uri =
        Served.start(bed, "{targets: targets.json, tls: {certFile: tls.crt, keyFile: tls.key}}")
            .server()
            .uri();
    Client client = new Client(new Address(uri.getHost(), uri.getPort())).tls("localhost");
    assertThat(uri).hasScheme("https");
    assertThat(client.get("/-/ready").serial()).isEqualTo(first.serial());

    bed.write(Path.of("tls.crt"), second.pem());
    bed.write(Path.of("tls.key"), second.keyPem());

    Await.until("the new pair", () -> second.serial().equals(client.get("/-/ready").serial()));
    String server = "--server=https://localhost:" + uri.getPort();
    String trust = "--ca-file=" + caFile;
    assertThat(run("silence", "list", server)).contains("--ca-file");
    assertThat(run("silence", "list", server, trust)).contains("No silences");
    assertThat(run("wait", "traffic", "--timeout=2s", server, trust)).contains("No proxy");
    assertThat(run("silence", "list", "--server=" + uri, trust)).contains("for that name");
  }

  @ParameterizedTest
  @CsvSource({
    "genrsa -traditional 2048, BEGIN RSA PRIVATE KEY",
    "genrsa 2048, BEGIN PRIVATE KEY",
    "ecparam -genkey -name prime256v1, BEGIN EC PARAMETERS",
    "ecparam -genkey -noout -name secp384r1, BEGIN EC PRIVATE KEY",
    "genpkey -algorithm ed25519, BEGIN PRIVATE KEY"
  })
  void readsTheKeysThatOpensslWrites(String command, String form) throws Exception {
    String key = openssl(command);
    Path keyFile = bed.write(Path.of("key.pem"), key);
    String certificate = openssl("req -x509 -text -subj /CN=a -key key.pem");
    Path certFile = bed.write(Path.of("cert.pem"), certificate);
    Path both =
        bed.write(Path.of("both.pem"), "\uFEFF" + (key + certificate).replace("\n", "\r\n"));

    assertThat(key).contains(form);
    assertThat(load(certFile, keyFile).current().keys()).isNotNull();
    assertThat(load(both, both).current().keys()).isNotNull();
    Path locked =
        bed.write(Path.of("locked.pem"), openssl("pkey -in key.pem -aes128 -passout pass:test"));
    assertThatThrownBy(() -> load(certFile, locked)).hasMessageContaining("an encrypted key");
    Path other = bed.write(Path.of("other.pem"), openssl(command));
    assertThatThrownBy(() -> load(certFile, other)).hasMessageContaining("does not fit");
    bed.write(certFile, certificate + certificate.substring(0, certificate.length() - 40));
    assertThatThrownBy(() -> load(certFile, keyFile)).hasMessageContaining("cut short");
  }

  private static Tls load(Path certFile, Path keyFile) {
    return Tls.load(new TlsSettings(null, certFile, keyFile, null, false));
  }

  private String openssl(String arguments) throws InterruptedException {
    try {
      Process process =
          new ProcessBuilder(("openssl " + arguments).split(" "))
              .directory(bed.directory().toFile())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        RealParts.absent("`openssl " + arguments + "` failed (expected: OpenSSL 3)");
      }
      return output;
    } catch (IOException e) {
      RealParts.absent("openssl is not on PATH");
      throw new UncheckedIOException(e);
    }
  }

  private static String run(String... arguments) {
    StringWriter text = new StringWriter();
    AfterackCommand.run(new PrintWriter(text), new PrintWriter(text), arguments);
    return text.toString();
  }
}
