package dev.afterack.server.chain;

import static dev.afterack.model.FindingCode.CONFIG_STALE;
import static dev.afterack.model.FindingCode.NO_HEALTHY_ENDPOINTS;
import static dev.afterack.model.FindingCode.REFERENCE_MISSING;
import static dev.afterack.model.FindingCode.STUCK_WARMING;
import static dev.afterack.model.FindingCode.WASM_NOT_LOADED;
import static dev.afterack.model.ResourceState.FAILED;
import static dev.afterack.model.ResourceState.MISSING;
import static dev.afterack.model.ResourceState.PENDING;
import static dev.afterack.model.ResourceState.STALE;
import static dev.afterack.server.chain.MadeUpConfig.chain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChainTest {
  private static MadeUpConfig shop() {
    return new MadeUpConfig()
        .listener("web", chain("a.test", "routes"))
        .listener("api", chain("b.test", "routes"))
        .table("routes", Stream.of("app"))
        .cluster("app");
  }

  private static MadeUpConfig mesh(int clusters) {
    MadeUpConfig mesh = new MadeUpConfig().listener("web", chain("a.test", "routes"));
    IntStream.range(0, clusters).forEach(i -> mesh.cluster("c" + i));
    return mesh.table("routes", IntStream.range(0, clusters).mapToObj(i -> "c" + i));
  }

  @Test
  void aSmallProxyIsDrawnWhole() {
    Chain chain = shop().draw(null);
    assertThat(chain.folds()).isEmpty();
    assertThat(chain.links().stream().map(ChainTest::spelled))
        .containsExactlyInAnyOrder(
            "listener/web > filters/listener/web/a.test",
            "listener/api > filters/listener/api/b.test",
            "filters/listener/web/a.test > route/routes",
            "filters/listener/api/b.test > route/routes",
            "route/routes > cluster/app",
            "cluster/app > endpoints/app");
    assertThat(broken(chain)).isEmpty();
  }

  @Test
  void aPairsFaultBreaksOnlyThatListenersLink() {
    Chain chain =
        shop().finding(REFERENCE_MISSING, "listener/api", FAILED, "route/routes").draw(null);
    assertThat(broken(chain)).containsExactly("filters/listener/api/b.test > route/routes");
    assertThat(faulty(chain)).containsExactly("listener/api");
  }

  @Test
  void aSubjectWorksForTheReferrersThatItsFindingDoesNotName() {
    Chain chain = shop().finding(CONFIG_STALE, "route/routes", STALE, "listener/web").draw(null);
    assertThat(broken(chain)).containsExactly("filters/listener/web/a.test > route/routes");
    assertThat(broken(shop().finding(CONFIG_STALE, "route/routes", STALE).draw(null))).hasSize(2);
  }

  @Test
  void whatIsAbsentIsDrawnAndOnlyAFindingBreaksItsLink() {
    Chain chain =
        shop()
            .table("routes", Stream.of("gone", "lazy"))
            .finding(REFERENCE_MISSING, "cluster/gone", MISSING, "route/routes")
            .draw(null);
    assertThat(broken(chain)).containsExactly("route/routes > cluster/gone");
    assertThat(chain.nodes()).anyMatch(node -> node.name().equals("lazy") && node.status() == null);
  }

  @Test
  void suspectsAndInfoBreakNothing() {
    Chain chain =
        shop()
            .finding(
                REFERENCE_MISSING,
                Severity.ERROR,
                ResourceKey.PROXY,
                Set.of(),
                "listener/web",
                "route/routes")
            .finding(
                NO_HEALTHY_ENDPOINTS,
                Severity.INFO,
                ResourceKey.parse("cluster/app"),
                Set.of(),
                "endpoints/app")
            .draw(null);
    assertThat(broken(chain)).isEmpty();
    assertThat(faulty(chain)).isEmpty();
  }

  @Test
  void aWarmingListenerIsLinkedToWhatItAwaits() {
    Chain chain = shop().finding(STUCK_WARMING, "listener/web", PENDING, "secret/new").draw(null);
    assertThat(broken(chain)).containsExactly("listener/web > secret/new");
  }

  @Test
  void ofTwoPluginsTheNamedOneIsMarked() {
    String wasm =
        "{name: %1$s, typed_config: {config: {name: %1$s, vm_config: {code: {remote: {http_uri: {uri: u, cluster: app}}}}}}}";
    Chain chain =
        shop()
            .listener(
                "web", chain("a.test", "routes", wasm.formatted("auth"), wasm.formatted("auth2")))
            .finding(
                WASM_NOT_LOADED,
                Severity.ERROR,
                ResourceKey.parse("listener/web"),
                Set.of("Wasm plugin \"auth2\""))
            .draw(null);
    String plugin = "wasm/filters/listener/web/a.test/auth2";
    assertThat(broken(chain)).containsExactly("filters/listener/web/a.test > " + plugin);
    assertThat(chain.links())
        .contains(new Chain.Link(plugin, "cluster/app", Chain.Use.CALLS, null));
  }

  @Test
  void amongThousandsTheFaultIsDrawnWithItsPathAndTheRestIsCounted() {
    Chain chain =
        mesh(5_000)
            .finding(
                NO_HEALTHY_ENDPOINTS, "cluster/c4242", FAILED, "route/routes", "endpoints/c4242")
            .draw(null);
    assertThat(broken(chain))
        .containsExactly("cluster/c4242 > endpoints/c4242", "route/routes > cluster/c4242");
    assertThat(ids(chain)).contains("listener/web").hasSizeLessThan(Selection.WHOLE);
    assertThat(counted(chain)).isEqualTo(10_003);
  }

  @Test
  void aFocusIsDrawnAmongThousandsOfFaultsWhichAreAdmitted() {
    MadeUpConfig mesh = mesh(3_000);
    IntStream.range(0, 2_000)
        .forEach(i -> mesh.finding(NO_HEALTHY_ENDPOINTS, "cluster/c" + i, FAILED));
    Chain chain = mesh.draw("endpoints/c2999");
    assertThat(ids(chain)).contains("endpoints/c2999", "cluster/c2999", "listener/web");
    assertThat(faulty(chain)).isNotEmpty();
    assertThat(faulty(chain).size() + chain.folds().stream().mapToInt(Chain.Fold::faults).sum())
        .isEqualTo(2_000);
    assertThat(broken(chain)).contains("route/routes > more/cluster");
    assertThat(mesh.draw("cluster/nothing").focus()).isNull();
  }

  @Test
  void anyGraphIsBoundedCountedAndClosed() {
    Random random = new Random(6);
    for (int round = 0; round < 20; round++) {
      int size = 1 + random.nextInt(round < 15 ? 12 : 200);
      MadeUpConfig config = new MadeUpConfig();
      for (int i = 0; i < size; i++) {
        // Both chains have one name, and endpoints lead back to a listener.
        config
            .listener("l" + i, chain("x", "t" + random.nextInt(size)), chain("x", "t" + i))
            .table("t" + i, random.ints(3, 0, size).mapToObj(n -> "c" + n))
            .cluster("c" + i)
            .with("endpoints/c" + i, "{server_listener_name: l%d}".formatted(random.nextInt(size)));
        if (random.nextInt(4) == 0) {
          config.finding(
              CONFIG_STALE, List.of("listener/l", "route/t", "cluster/c").get(i % 3) + i, STALE);
        }
      }
      String focus = round % 2 == 0 ? null : "cluster/c" + random.nextInt(size);
      Chain chain = config.draw(focus);

      assertThat(counted(chain)).isEqualTo(6 * size);
      assertThat(chain.nodes().stream().collect(Collectors.groupingBy(Chain.Node::kind)).values())
          .allMatch(ofKind -> ofKind.size() <= Selection.ROOM + 1);
      List<String> ends = new ArrayList<>(ids(chain));
      chain.folds().forEach(fold -> ends.add(fold.id()));
      assertThat(ends).doesNotHaveDuplicates().containsAll(Stream.ofNullable(focus).toList());
      assertThat(chain.links()).allMatch(link -> ends.containsAll(List.of(link.from(), link.to())));
    }
  }

  private static int counted(Chain chain) {
    return chain.nodes().size() + chain.folds().stream().mapToInt(Chain.Fold::count).sum();
  }

  private static List<String> ids(Chain chain) {
    return chain.nodes().stream().map(Chain.Node::id).toList();
  }

  private static List<String> faulty(Chain chain) {
    return chain.nodes().stream().filter(node -> node.fault() != null).map(Chain.Node::id).toList();
  }

  private static List<String> broken(Chain chain) {
    return chain.links().stream()
        .filter(link -> link.fault() != null)
        .map(ChainTest::spelled)
        .toList();
  }

  private static String spelled(Chain.Link link) {
    return link.from() + " > " + link.to();
  }
}
