package dev.afterack.collector.probe;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import dev.afterack.collector.targets.AdminAddress;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These only choose an address; nothing is connected to. */
class ProbeAddressesTest {
  @ParameterizedTest
  @CsvSource({
    "198.51.100.7:9901, 0.0.0.0, 198.51.100.7",
    "198.51.100.7:9901, ::, 198.51.100.7",
    "198.51.100.7:9901, 198.51.100.7, 198.51.100.7",
    "198.51.100.7:9901, 198.51.100.8, ''",
    "198.51.100.7:9901, 127.0.0.1, ''",
    "127.0.0.1:9901, 127.0.0.2, 127.0.0.2",
    "127.0.0.1:9901, ::, ::1",
    "127.0.0.1:9901, 198.51.100.8, ''",
    "127.0.0.1:9901, example.test, ''",
    "unix:/run/admin.sock, 0.0.0.0, 127.0.0.1",
    "https://198.51.100.7, 0.0.0.0, ''",
    "http://198.51.100.7/edge-1, 0.0.0.0, ''"
  })
  void allowsOnlyTheProxysOwnMachine(String admin, String boundTo, String allowed)
      throws IOException {
    assertThat(
            ProbeAddresses.of(AdminAddress.parse(admin), boundTo)
                .map(InetAddresses::toAddrString)
                .orElse(""))
        .isEqualTo(allowed);
  }
}
