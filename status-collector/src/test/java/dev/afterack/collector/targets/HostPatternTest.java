package dev.afterack.collector.targets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostPatternTest {
  @ParameterizedTest
  @CsvSource({
    "10.0.0.0/8, 10.2.3.4, true",
    "10.0.0.0/8, 11.0.0.1, false",
    "10.0.0.0/8, 10.0.0.1.example.com, false",
    "10.0.0.5, 10.0.0.5, true",
    "10.0.0.5, 10.0.0.50, false",
    "0.0.0.0/0, 192.0.2.1, true",
    "0.0.0.0/0, ::1, false",
    "::/0, 192.0.2.1, false",
    "fd00::/8, fd00::5, true",
    "fd00::/8, fe00::5, false",
    "2001:db8::/32, 2001:db8:ffff::1, true",
    "2001:db8::/32, 2001:db9::1, false",
    "[::1], 0:0:0:0:0:0:0:1, true",
    "127.0.0.1, ::ffff:127.0.0.1, true",
    "*.mesh.test, a.b.mesh.test, true",
    "*.mesh.test, mesh.test, false",
    "*.mesh.test, notmesh.test, false",
    "Edge.test, edge.test., true",
    "edge.test, edge.test.other.test, false"
  })
  void matches(String pattern, String host, boolean expected) {
    assertThat(new HostPattern(pattern).matches(host)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "*", "10.0.0.0/33", "10.0.0", "edge:9901", "a/8", "http://edge"})
  void refuses(String pattern) {
    assertThatThrownBy(() -> new HostPattern(pattern)).hasMessageContaining("(expected: a host");
  }
}
