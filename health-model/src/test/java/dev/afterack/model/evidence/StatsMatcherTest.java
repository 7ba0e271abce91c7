package dev.afterack.model.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Trees;
import dev.afterack.model.content.Content;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatsMatcherTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {}                                                                   | true
          {reject_all: true}                                                   | false
          {inclusion_list: {patterns: [{prefix: WASM, ignore_case: true}]}}    | true
          {inclusion_list: {patterns: [{suffix: total}]}}                      | false
          {exclusion_list: {patterns: [{safe_regex: {regex: '.*_count'}}]}}    | false
          {exclusion_list: {patterns: [{safe_regex: {regex: 'count'}}]}}       | true
          {exclusion_list: {patterns: [{custom: {name: lua}}]}}                | false
          {inclusion_list: {patterns: [{safe_regex: {regex: '(.*.*){30}x'}}]}} | false
          """)
  void admitsOnlyWhatEnvoySurelyKeeps(String matcher, boolean admitted) {
    Content bootstrap = Trees.content("{stats_config: {stats_matcher: " + matcher + "}}");
    EnvoyProcess process = new EnvoyProcess("", "", "", Instant.EPOCH, 0, null, 0, bootstrap);

    assertThat(StatsMatcher.of(process).admits("wasm.wasm_vm_count")).isEqualTo(admitted);
  }

  @ParameterizedTest
  @CsvSource({
    "a:b, a_b",
    "https://a, https_a",
    "dns:/a, dns_a",
    "shop.example., shop.example",
    "out|80||a/b c, out|80||a/b c"
  })
  void spellsNamesAsEnvoyDoes(String name, String inStats) {
    assertThat(Stats.sanitize(name)).isEqualTo(inStats);
  }
}
