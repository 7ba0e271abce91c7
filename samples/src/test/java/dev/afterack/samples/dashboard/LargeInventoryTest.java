package dev.afterack.samples.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import dev.afterack.model.Assessment;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.inventory.CertificateItem;
import dev.afterack.model.inventory.Inventory;
import dev.afterack.model.inventory.PluginItem;
import dev.afterack.model.inventory.Users;
import dev.afterack.server.fleet.Watched;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A mesh, where each proxy has a certificate of its own under one name. The items are made up. */
class LargeInventoryTest {
  private static final Users USERS =
      Users.of(
          IntStream.range(0, 5_000)
              .mapToObj(i -> ResourceKey.parse("cluster/service-" + i))
              .collect(Collectors.toSet()));

  @Test
  void aMeshIsOneRowAndItsProxiesArePaged() {
    try (var fleet = new LargeFleet();
        Tab tab = Tab.signedIn(fleet.uri())) {
      List<Watched> all = fleet.view().all();
      for (int i = 0; i < all.size(); i++) {
        fleet.view().put(all.get(i).id(), with(all.get(i), inventory(i)), null);
      }
      Locator rows = tab.go("#/certificates").rows("Certificates");
      assertThat(rows).hasCount(1);
      assertThat(rows)
          .containsText("not loaded 4 of 2,000unknown 20 of 2,000loaded 1,976 of 2,000");
      assertThat(rows).containsText("and 4,997 more");
      tab.audit("certificates-mesh");

      rows.getByText("1,976 of").click();
      assertThat(tab.page().getByLabel("Pages")).containsText("1–50 of 1,976");
      assertThat(tab.nodes()).isLessThan(LargeFleet.MAX_NODES);
      tab.page().click("text=Next");
      assertThat(tab.page().getByLabel("Pages")).containsText("51–100 of 1,976");

      assertThat(tab.go("#/wasm?by=proxy").rows("Wasm plugins")).hasCount(50);
      assertThat(tab.nodes()).isLessThan(LargeFleet.MAX_NODES);
      assertThat(tab.largestAnswer()).isLessThan(LargeFleet.MAX_ANSWER_BYTES);
    }
  }

  private static Inventory inventory(int index) {
    boolean stuck = index % 500 == 7;
    List<Certificate> loaded = List.of(certificate(index));
    var certificate =
        new CertificateItem(
            "default",
            CertificateItem.Source.SECRET,
            CertificateItem.Kind.LEAF,
            ResourceKey.parse("secret/default"),
            stuck ? CertificateItem.State.NOT_LOADED : CertificateItem.State.LOADED,
            "Its key does not match.",
            stuck ? List.of(certificate(-index)) : loaded,
            loaded,
            USERS);
    var config =
        new PluginItem.Config(
            "stats",
            PluginItem.Kind.HTTP_FILTER,
            PluginItem.Source.FILE,
            "/etc/stats.wasm",
            "",
            "",
            PluginItem.OnFailure.FAIL_OPEN);
    return new Inventory(
        List.of(certificate),
        List.of(new PluginItem(config, PluginItem.State.LOADED, "", USERS, null)));
  }

  private static Certificate certificate(int index) {
    Instant issued = Instant.now().minusSeconds(3_600 + 20L * index);
    String serial = new BigInteger(128, new Random(index)).toString(16);
    return new Certificate(
        serial,
        "",
        issued,
        issued.plus(Duration.ofDays(1)),
        List.of("spiffe://mesh.test/ns/shop/sa/app-" + index));
  }

  private static Watched with(Watched watched, Inventory inventory) {
    Assessment a = watched.assessment();
    var stocked =
        new Assessment(
            a.verdict(),
            a.reason(),
            a.sync(),
            a.adminReadAt(),
            a.csdsReadAt(),
            a.freshUntil(),
            a.process(),
            a.notLive(),
            a.findings(),
            a.resources(),
            a.awaited(),
            a.visibility(),
            a.certificates(),
            a.upstreams(),
            a.readiness(),
            a.wantsAnotherLook(),
            a.doubted(),
            a.intended(),
            a.evidenceAt() == null ? inventory.withoutEvidence(a.reason()) : inventory);
    return new Watched(new Proxy(watched.id(), watched.proxy().labels(), stocked), watched.admin());
  }
}
