package dev.afterack.model.content;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.ResourceType;
import dev.afterack.model.Trees;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparisonTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {a: 1, b: [x]}                        | {b: [x], a: 1}                        | SAME
          {a: [x, y]}                           | {a: [y, x]}                           | DIFFERENT
          {a: 1}                                | {a: 1, b: 2}                          | DIFFERENT
          {value: 'redacted:01'}                | {value: 'redacted:02'}                | DIFFERENT
          {key: {inline_bytes: 'redacted:01'}}  | {key: {inline_string: 'redacted:'}}   | SAME
          {chain: {filename: /a}}               | {chain: {inline_bytes: 'redacted:01'}} | INCOMPARABLE
          {chain: {inline_bytes: 'redacted:01'}} | {chain: {filename: /a}}              | DIFFERENT
          {a: 1, '@undecoded': true}            | {a: 1, newer: 2}                      | INCOMPARABLE
          {a: 1, '@undecoded': true}            | {a: 2, newer: 2}                      | DIFFERENT
          {vhds: {}}                            | {vhds: {}, virtual_hosts: [{name: a}]} | INCOMPARABLE
          """)
  void comparesWhatBothSidesShow(String intended, String live, Likeness expected) {
    assertThat(
            Comparison.of(ResourceType.SECRET, Trees.content(intended), Trees.content(live))
                .likeness())
        .isEqualTo(expected);
  }

  @Test
  void endpointsCompareByWhatSurvivesEnvoysRebuilding() {
    String sent =
        "{endpoints: [{lb_endpoints: [{endpoint: {address: {socket_address: {address: '0:0::01', port_value: 80}}}}]}]}";
    String dumped =
        "{policy: {overprovisioning_factor: 140}, endpoints: [{locality: {}, lb_endpoints: [{load_balancing_weight: %d, endpoint: {address: {socket_address: {address: '::1', port_value: 80}}}}]}]}";

    assertThat(
            Comparison.of(
                    ResourceType.ENDPOINTS,
                    Trees.content(sent),
                    Trees.content(dumped.replace("%d", "1")))
                .likeness())
        .isEqualTo(Likeness.SAME);
    assertThat(
            Comparison.of(
                    ResourceType.ENDPOINTS,
                    Trees.content(sent),
                    Trees.content(dumped.replace("%d", "2")))
                .likeness())
        .isEqualTo(Likeness.DIFFERENT);
  }

  @Test
  void aRedactedValueMovesTheDigestButIsNeverShown() {
    Content content = Trees.content("{value: 'redacted:0123'}");

    assertThat(content.digest()).isNotEqualTo(Trees.content("{value: 'redacted:4567'}").digest());
    assertThat(content.toString()).isEqualTo("{\"value\":\"[redacted]\"}");
  }
}
