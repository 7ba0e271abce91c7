package dev.afterack.model.properties;

import static dev.afterack.model.ResourceType.CLUSTER;
import static dev.afterack.model.ResourceType.ENDPOINTS;
import static dev.afterack.model.ResourceType.EXTENSION;
import static dev.afterack.model.ResourceType.LISTENER;
import static dev.afterack.model.ResourceType.SECRET;
import static dev.afterack.model.properties.Site.NEW;
import static dev.afterack.model.properties.Site.OLD;

import dev.afterack.model.Configs;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.Hosts;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.evidence.Dumped.Phase;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.ListenerError;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.evidence.TlsContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Acts a plan out on a {@link FakeProxy}, as Envoy would, and keeps what each poll finds. */
final class Simulation {
  /** After the events: enough for a source that is lost after some of them to grow old. */
  static final int POLLS = 8;

  static final Instant EVENTS_AT = FakeProxy.START.plusSeconds(25);

  private static final String INLINE = "<inline>";
  private static final String VMS = "wasm.wasm_vm_count";
  private static final int VM = FakeProxy.WORKERS + 2;

  private final Plan plan;
  private final FakeProxy proxy = new FakeProxy();
  private final List<Runnable> traffic = new ArrayList<>();

  private Simulation(Plan plan) {
    this.plan = plan;
  }

  static List<Evidence> of(Plan plan) {
    return new Simulation(plan).run();
  }

  static String version(Site site, int generation) {
    return generation == OLD ? "first" : "second-" + site.name();
  }

  private List<Evidence> run() {
    start();
    List<Evidence> polls = new ArrayList<>();
    if (!plan.lateStart()) {
      polls.add(poll(1));
      polls.add(poll(2));
    }
    proxy.now = EVENTS_AT;
    plan.events().forEach(this::act);
    if (plan.racing()) {
      plan.events().values().forEach(event -> proxy.unsettled.add(event.type()));
    }
    for (int number = 3; number < 3 + POLLS; number++) {
      polls.add(poll(number));
      proxy.unsettled.clear();
    }
    return polls;
  }

  private Evidence poll(int number) {
    proxy.now = FakeProxy.START.plus(FakeProxy.POLICY.interval().multipliedBy(number));
    traffic.forEach(Runnable::run);
    if (plan.envoy().startsWith("1.36")) {
      proxy.stats.remove(VMS);
    }
    Intent intent =
        new Intent(proxy.now, proxy.nodeId, "", true, Map.copyOf(proxy.intent), Map.of());
    return Evidence.live(Feed.of(proxy.read()), plan.csds() ? Feed.of(intent) : Feed.none());
  }

  private void start() {
    proxy.version = plan.envoy();
    proxy.bootstrap =
        "{dynamic_resources: {ads_config: {api_type: %s}, lds_config: {}, cds_config: {}}}"
            .formatted(plan.delta() ? "DELTA_GRPC" : "GRPC");
    for (String name : Site.SHARED) {
      hold("cluster/" + name, Configs.cluster(name));
      proxy.hosts.put(name, List.of(Hosts.healthy(80), Hosts.failingChecks(81)));
    }
    for (Site site : plan.sites()) {
      site.types().forEach(type -> deliver(site, type, OLD, site.config(type, OLD)));
      proxy.hosts.put(site.name(), List.of(Hosts.healthy(OLD)));
      if (site.backend() == Site.Backend.AGGREGATE) {
        hold("cluster/" + site.name() + "-all", site.aggregate());
      }
      if (site.tls() == Site.Tls.MUTUAL) {
        hold("secret/" + site.name() + "-ca", Configs.bundle(site.name() + "-ca", site.authority()))
            .accept("sds." + site.name() + "-ca.");
      }
      if (site.filter() == Site.Filter.WASM) {
        proxy
            .count(VMS, VM)
            .count("wasm.envoy.wasm.runtime.v8.created", VM + 1)
            .count("wasm.remote_load_fetch_successes", 1);
      }
      load(site, site.certificate(OLD));
      traffic.add(
          () ->
              proxy
                  .count("http." + site.name() + ".downstream_rq_total", 9)
                  .count("http." + site.name() + ".rq_total", 9));
    }
  }

  private void act(Site site, Event event) {
    ResourceType type = event.type();
    String key = site.key(type).toString();
    String next = site.config(type, NEW);
    String http = "http." + site.name() + ".";
    switch (event.kind()) {
      case PUSHED -> {
        deliver(site, type, NEW, next);
        if (type == SECRET) {
          load(site, site.certificate(NEW));
        }
      }
      case PUSHED_AND_DRAINING ->
          deliver(site, type, NEW, next)
              .count("listener_manager.total_filter_chains_draining", 1)
              .count("listener_manager.listener_in_place_updated", 1);
      case SHADOWED ->
          deliver(
              site,
              type,
              NEW,
              next.replace(
                  "routes: [", "routes: [{match: {prefix: /c}, direct_response: {status: 403}},"));
      case OVERRIDE_INERT ->
          deliver(
              site,
              type,
              NEW,
              next.replace(
                  "name: all,",
                  "name: all, typed_per_filter_config: {guard: {'@type': x/envoy.extensions.filters.http.rbac.v3.RBACPerRoute, rbac: {}}},"));
      case REFUSED -> refuse(site, type);
      case REFUSED_WITH_ERROR_STATE -> {
        refuse(site, type);
        proxy.listenerErrors.add(new ListenerError(site.name(), "bad", proxy.now, null));
      }
      case REFUSED_WITH_ALL_OF_ITS_TYPE ->
          plan.sites().stream().filter(each -> each.has(type)).forEach(each -> refuse(each, type));
      case ACKED_AND_IGNORED -> intend(site, type, Delivery.ACKED);
      case UNANSWERED -> intend(site, type, Delivery.SENT);
      case LEFT_OVER -> proxy.intent.remove(site.key(type));
      case NEVER_SENT ->
          unload(site).remove(key).intend(key, Delivery.NOT_SENT, version(site, NEW), next, "");
      case MISSING -> {
        proxy.remove(key).intent.remove(site.key(type));
        if (type == SECRET) {
          unload(site)
              .add(key, Phase.WARMING, "uninitialized", "{name: %s}".formatted(site.name()));
        }
      }
      case NEVER_ASSIGNED -> {
        proxy
            .put(key, "{cluster_name: %s}".formatted(site.name()))
            .intend(key, Delivery.ABSENT, "", null, "");
        proxy.stats.put(site.subscription(type) + "update_success", 0L);
        proxy.hosts.put(site.name(), List.of());
      }
      case WARMING -> warm(site, type);
      case WARMING_FIRST -> {
        (type == LISTENER ? unload(site) : proxy).remove(key);
        warm(site, type);
      }
      case TWO_COPIES ->
          deliver(site, type, NEW, next)
              .add(key, Phase.ACTIVE, version(site, OLD), site.config(type, OLD));
      case DROPPED -> {
        deliver(site, type, NEW, next);
        unload(site)
            .remove(key)
            .count("listener_manager.listener_create_failure", 1)
            .count("listener_manager.listener_removed", 1);
      }
      case WRONG_KEY, BUILD_FAILED -> {
        countNack(type);
        deliver(site, type, NEW, next);
      }
      case EXPIRED -> {
        deliver(site, type, NEW, Configs.secret(site.name(), expired(site)));
        load(site, expired(site));
      }
      case EXPIRED_FILE -> load(site, expired(site));
      case WASM_NOT_FETCHED ->
          deliver(site, type, NEW, next.replace("vm-", "next-"))
              .count(VMS, -VM)
              .count("wasm.remote_load_fetch_failures", 1);
      case WASM_CRASHED ->
          traffic.add(
              () ->
                  proxy
                      .count(http + "downstream_rq_total", 9)
                      .count(http + "downstream_rq_5xx", 9));
      case AUTH_SERVICE_REFUSES -> traffic.add(() -> proxy.count(http + "ext_authz.error", 9));
      case HOSTS_UNHEALTHY ->
          proxy.hosts.put(
              site.name(), List.of(Hosts.marked(OLD, "UNHEALTHY"), Hosts.failingChecks(81)));
      case UPSTREAM_UNTRUSTED ->
          traffic.add(() -> proxy.count("cluster." + site.name() + ".ssl.fail_verify_san", 9));
      case STARTING -> proxy.state = ServerState.INITIALIZING;
      case SERVER_DRAINING -> proxy.state = ServerState.DRAINING;
      case LISTENERS_STOPPED -> proxy.count("listener_manager.listener_stopped", 1);
    }
    if (event.kind() == Event.Kind.HOSTS_UNHEALTHY) {
      deliver(
          site,
          CLUSTER,
          OLD,
          site.config(CLUSTER, OLD)
              .replaceFirst("\\{", "{common_lb_config: {healthy_panic_threshold: {}}, "));
    }
  }

  private FakeProxy hold(String key, String config) {
    return proxy.put(key, config).intend(key, Delivery.ACKED, "1", config, "");
  }

  private FakeProxy deliver(Site site, ResourceType type, int generation, String config) {
    String key = site.key(type).toString();
    String version = version(site, generation);
    proxy.remove(key).intend(key, Delivery.ACKED, version, config, "");
    proxy.add(key, Phase.ACTIVE, type == ENDPOINTS ? "" : version, config);
    proxy.texts.put(site.subscription(type) + "version_text", version);
    if (type == EXTENSION) {
      proxy.count(site.subscription(type) + "config_reload", 1);
    }
    return proxy.accept(site.subscription(type));
  }

  private void intend(Site site, ResourceType type, Delivery delivery) {
    proxy.intend(
        site.key(type).toString(),
        delivery,
        version(site, NEW),
        site.config(type, NEW),
        delivery == Delivery.NACKED ? "bad value in 'site0'" : "");
  }

  private void refuse(Site site, ResourceType type) {
    intend(site, type, Delivery.NACKED);
    countNack(type);
  }

  /** A NACK counts against every subscription of its type. */
  private void countNack(ResourceType type) {
    plan.sites().stream()
        .filter(site -> site.has(type))
        .map(site -> site.subscription(type))
        .distinct()
        .forEach(proxy::refuse);
  }

  private void warm(Site site, ResourceType type) {
    intend(site, type, Delivery.ACKED);
    proxy.add(site.key(type).toString(), Phase.WARMING, version(site, NEW), site.config(type, NEW));
    proxy
        .accept(site.subscription(type))
        .texts
        .put(site.subscription(type) + "version_text", version(site, NEW));
  }

  private void load(Site site, Certificate leaf) {
    unload(site);
    if (site.tls() != Site.Tls.NONE) {
      proxy.tlsContexts.add(
          new TlsContext(
              List.of(
                  new TlsContext.Loaded(
                      site.tls() == Site.Tls.FILE ? "/" + site.name() + ".pem" : INLINE, leaf)),
              site.tls() == Site.Tls.MUTUAL
                  ? List.of(new TlsContext.Loaded(INLINE, site.authority()))
                  : List.of()));
    }
  }

  private FakeProxy unload(Site site) {
    proxy.tlsContexts.removeIf(
        context -> context.leaves().get(0).certificate().serial().endsWith("a" + site.id()));
    return proxy;
  }

  private static Certificate expired(Site site) {
    Certificate valid = site.certificate(NEW);
    return new Certificate(valid.serial(), "", valid.notBefore(), FakeProxy.START, List.of());
  }
}
