package dev.afterack.collector.content;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.reflect.ClassPath;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.model.graph.References;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * References are found without descriptors, so this holds them to Envoy's API. A field that an
 * upgrade of the API brings fails here until it is listed as a reference or as a look-alike.
 */
class ReferenceFieldsTest {
  private static final String TARGET = "the-target";
  private static final Pattern SUSPECT =
      Pattern.compile("(?i)cluster|secret|route_?config|listener|credential|resource_name");
  private static final Set<String> RESOURCES =
      Set.of("Bootstrap", "Listener", "Cluster", "RouteConfiguration", "ScopedRouteConfiguration");

  /** Each with the type that it names, and every use that its placements give it. */
  private static final String REFERENCES =
      """
      access_loggers.fluentd.FluentdAccessLogConfig.cluster cluster SERVICE
      cluster.Filter.name extension PART
      clusters.aggregate.ClusterConfig.clusters cluster MEMBER
      core.ApiConfigSource.cluster_names cluster SERVICE, cluster SOURCE
      core.EnvoyInternalAddress.server_listener_name listener TRAFFIC
      core.GrpcService.EnvoyGrpc.cluster_name cluster SERVICE, cluster SOURCE
      core.HttpUri.cluster cluster SERVICE, cluster SOURCE
      filters.http.composite.DynamicConfig.name extension PART
      filters.http.gcp_authn.GcpAuthnFilterConfig.cluster cluster SERVICE
      filters.http.health_check.HealthCheck.cluster_min_healthy_percentages cluster SERVICE
      filters.network.dubbo_proxy.Drds.route_config_name route PART
      filters.network.dubbo_proxy.RouteAction.cluster cluster TRAFFIC
      filters.network.generic_proxy.GenericRds.route_config_name route PART
      filters.network.generic_proxy.action.RouteAction.cluster cluster TRAFFIC
      filters.network.http_connection_manager.HttpFilter.name extension PART
      filters.network.http_connection_manager.Rds.route_config_name route PART
      filters.network.redis_proxy.RedisProxy.PrefixRoutes.Route.ReadCommandPolicy.cluster cluster TRAFFIC
      filters.network.redis_proxy.RedisProxy.PrefixRoutes.Route.RequestMirrorPolicy.cluster cluster MIRROR
      filters.network.redis_proxy.RedisProxy.PrefixRoutes.Route.cluster cluster TRAFFIC
      filters.network.tcp_proxy.TcpProxy.WeightedCluster.ClusterWeight.name cluster TRAFFIC
      filters.network.tcp_proxy.TcpProxy.cluster cluster TRAFFIC
      filters.network.thrift_proxy.RouteAction.RequestMirrorPolicy.cluster cluster MIRROR
      filters.network.thrift_proxy.RouteAction.cluster cluster TRAFFIC
      filters.network.thrift_proxy.Trds.route_config_name route PART
      filters.network.thrift_proxy.WeightedCluster.ClusterWeight.name cluster TRAFFIC
      filters.udp.udp_proxy.Route.cluster cluster TRAFFIC
      filters.udp.udp_proxy.UdpProxyConfig.SessionFilter.name extension PART
      filters.udp.udp_proxy.UdpProxyConfig.cluster cluster TRAFFIC
      listener.Filter.name extension PART
      listener.ListenerFilter.name extension PART
      metrics.StatsdSink.tcp_cluster_name cluster SERVICE
      route.RouteAction.RequestMirrorPolicy.cluster cluster MIRROR
      route.RouteAction.cluster cluster TRAFFIC
      route.ScopedRouteConfiguration.route_configuration_name route PART
      route.WeightedCluster.ClusterWeight.name cluster TRAFFIC
      router.cluster_specifiers.lua.LuaConfig.default_cluster cluster TRAFFIC
      trace.DatadogConfig.collector_cluster cluster SERVICE
      trace.LightstepConfig.collector_cluster cluster SERVICE
      trace.ZipkinConfig.collector_cluster cluster SERVICE
      tracers.fluentd.FluentdConfig.cluster cluster SERVICE
      transport_sockets.tls.SdsSecretConfig.name secret PART
      """;

  /** Fields that sound as if they named a resource which must be there, and do not. */
  private static final String LOOK_ALIKES =
      """
      bootstrap.ClusterManager.local_cluster_name is checked at start
      cluster.Cluster.CustomClusterType.name names a plugin
      cluster.Cluster.name is its own name
      common.aws.InlineCredentialProvider.secret_access_key holds the secret itself
      core.GrpcService.GoogleGrpc.CallCredentials.MetadataCredentialsFromPlugin.name names a plugin
      core.GrpcService.GoogleGrpc.credentials_factory_name names a plugin
      core.Node.cluster is a label
      endpoint.ClusterLoadAssignment.cluster_name is its own name
      endpoint.ClusterStats.cluster_name is a label
      endpoint.ClusterStats.cluster_service_name is a label
      filters.http.aws_lambda.Config.credentials_profile names an AWS profile
      filters.http.aws_lambda.Credentials.secret_access_key holds the secret itself
      filters.http.fault.HTTPFault.upstream_cluster is a match condition
      filters.network.dubbo_proxy.MultipleRouteConfiguration.name is its own name
      filters.network.dubbo_proxy.RouteConfiguration.name is its own name
      filters.network.generic_proxy.RouteConfiguration.name is its own name
      filters.network.thrift_proxy.RouteAction.cluster_header names a header
      filters.network.thrift_proxy.RouteConfiguration.name is its own name
      listener.Listener.name is its own name
      route.RouteAction.RequestMirrorPolicy.cluster_header names a header
      route.RouteAction.cluster_header names a header
      route.RouteAction.cluster_specifier_plugin names a plugin
      route.RouteConfiguration.name is its own name
      route.ScopedRouteConfiguration.name is its own name
      route.VirtualCluster.name is a label
      route.WeightedCluster.ClusterWeight.cluster_header names a header
      transport_sockets.tls.GenericSecret.secrets holds the secret itself
      transport_sockets.tls.Secret.name is its own name
      """;

  /** What must stand beside a field for Envoy to read it. */
  private static final Map<String, Value> COMPANIONS =
      Map.of(
          "uri",
          new Value.Text("http://service/"),
          "weight",
          new Value.Numeral(1),
          "typed_config",
          Struct.EMPTY,
          "config_discovery",
          Struct.EMPTY);

  private static final List<FieldDescriptor> FIELDS = new ArrayList<>();
  private static final ListMultimap<Descriptor, FieldDescriptor> HOLDERS =
      ArrayListMultimap.create();

  @BeforeAll
  static void readTheApi() throws Exception {
    for (ClassPath.ClassInfo info :
        ClassPath.from(ReferenceFieldsTest.class.getClassLoader())
            .getTopLevelClassesRecursive("io.envoyproxy.envoy")) {
      if (info.getName().matches(".*\\.envoy\\.(config|extensions)\\..*\\.v3(alpha)?\\.\\w+Proto")
          && info.load().getMethod("getDescriptor").invoke(null) instanceof FileDescriptor file) {
        file.getMessageTypes().forEach(ReferenceFieldsTest::collect);
      }
    }
    FIELDS.stream()
        .filter(ReferenceFieldsTest::isMessage)
        .forEach(field -> HOLDERS.put(field.getMessageType(), field));
  }

  private static void collect(Descriptor type) {
    FIELDS.addAll(type.getFields());
    type.getNestedTypes().forEach(ReferenceFieldsTest::collect);
  }

  @Test
  void everyFieldThatSoundsLikeAReferenceIsListed() {
    List<String> listed =
        Stream.concat(REFERENCES.lines(), LOOK_ALIKES.lines())
            .map(line -> line.split(" ", 2)[0])
            .toList();

    assertThat(FIELDS.stream().filter(this::isSuspect).map(ReferenceFieldsTest::nameOf))
        .containsExactlyInAnyOrderElementsOf(listed);
  }

  @Test
  void exactlyTheListedFieldsAreFoundWhereverTheyCanStand() {
    List<String> found = new ArrayList<>();
    for (FieldDescriptor field : FIELDS) {
      if (holdsNames(field)) {
        Set<String> readings = readings(field, filled(field));
        if (!readings.equals(Set.of("nothing"))) {
          found.add(nameOf(field) + " " + String.join(", ", readings));
        }
      }
    }
    assertThat(found).containsExactlyInAnyOrderElementsOf(REFERENCES.lines().toList());
  }

  @Test
  void nothingInFreeFormDataIsAReference() {
    Value data = Struct.of(Map.of("cluster", new Value.Text(TARGET)));
    List<FieldDescriptor> freeForm =
        FIELDS.stream().filter(ReferenceFieldsTest::isFreeForm).toList();

    assertThat(freeForm).hasSizeGreaterThan(20);
    assertThat(freeForm)
        .filteredOn(field -> !readings(field, data).equals(Set.of("nothing")))
        .map(ReferenceFieldsTest::nameOf)
        .as("messages that Envoy no longer reads")
        .containsExactlyInAnyOrder("bootstrap.Runtime.base", "trace.DynamicOtConfig.config");
  }

  private boolean isSuspect(FieldDescriptor field) {
    Descriptor owner = field.getContainingType();
    boolean namesItsOwner =
        field.getName().equals("name")
            && (SUSPECT.matcher(owner.getName()).find()
                || owner.findFieldByName("config_discovery") != null
                || owner.findFieldByName("config_source") != null);
    return holdsNames(field) && (namesItsOwner || SUSPECT.matcher(field.getName()).find());
  }

  private static boolean holdsNames(FieldDescriptor field) {
    return !field.getContainingType().getOptions().getMapEntry()
        && (field.getType() == FieldDescriptor.Type.STRING || field.isMapField());
  }

  private static boolean isFreeForm(FieldDescriptor field) {
    if (field.isMapField()) {
      return field.getMessageType().findFieldByName("value").getType()
          == FieldDescriptor.Type.STRING;
    }
    return isMessage(field)
        && field.getMessageType().getFullName().equals("google.protobuf.Struct");
  }

  private static Value filled(FieldDescriptor field) {
    if (field.isMapField()) {
      return Struct.of(Map.of(TARGET, Struct.EMPTY));
    }
    Value name = new Value.Text(TARGET);
    return field.isRepeated() ? new Value.Items(List.of(name)) : name;
  }

  /** What the field is taken for, after redaction, in each of its placements. */
  private static Set<String> readings(FieldDescriptor field, Value value) {
    Descriptor owner = field.getContainingType();
    Map<String, Value> fields = new HashMap<>(COMPANIONS);
    fields.keySet().removeIf(name -> owner.findFieldByName(name) == null);
    fields.put(field.getName(), value);
    Set<String> readings = new TreeSet<>();
    placements(owner, Struct.of(fields), Set.of(owner))
        .map(tree -> References.in(Content.of(Redaction.ofResource(tree))))
        .forEach(
            references ->
                readings.add(
                    references.stream()
                        .filter(reference -> reference.target().name().equals(TARGET))
                        .map(found -> found.target().type().word() + " " + found.use())
                        .findFirst()
                        .orElse("nothing")));
    return readings;
  }

  /** The message inside every chain of holders, up to a resource or an extension's config. */
  private static Stream<Value> placements(Descriptor type, Value message, Set<Descriptor> below) {
    if (type.getFullName().startsWith("envoy.config.") && RESOURCES.contains(type.getName())) {
      return Stream.of(message);
    }
    List<FieldDescriptor> holders =
        HOLDERS.get(type).stream()
            .filter(holder -> !below.contains(holder.getContainingType()))
            .filter(holder -> !holder.getContainingType().getName().equals("Node"))
            // What the bootstrap holds is dumped, and so read, on its own.
            .filter(holder -> !holder.getContainingType().getName().equals("StaticResources"))
            .toList();
    if (holders.isEmpty()) {
      return asExtension(type, message);
    }
    return holders.stream()
        .flatMap(
            holder -> {
              Descriptor outer = holder.getContainingType();
              Set<Descriptor> path = new HashSet<>(below);
              path.add(outer);
              String name = outer.getOptions().getMapEntry() ? "a-key" : holder.getName();
              boolean list = holder.isRepeated() && !holder.isMapField();
              Value held = list ? new Value.Items(List.of(message)) : message;
              return placements(outer, Struct.of(Map.of(name, held)), path);
            });
  }

  private static Stream<Value> asExtension(Descriptor type, Value message) {
    Value url = new Value.Text("type.googleapis.com/" + type.getFullName());
    Map<String, Value> plain = new HashMap<>(Map.of(Value.TYPE, url));
    message.fields().forEach(name -> plain.put(name, message.get(name)));
    Value wrapper = new Value.Text("type.googleapis.com/xds.type.v3.TypedStruct");
    String slot = type.getFullName().contains(".extensions.clusters.") ? "cluster_type" : "slot";
    return Stream.of(plain, Map.of(Value.TYPE, wrapper, "type_url", url, "value", message))
        .map(any -> Struct.of(Map.of(slot, Struct.of(Map.of("typed_config", Struct.of(any))))));
  }

  private static String nameOf(FieldDescriptor field) {
    return field.getFullName().replaceAll("^envoy\\.(config|extensions)\\.|\\bv3(alpha)?\\.", "");
  }

  private static boolean isMessage(FieldDescriptor field) {
    return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
  }
}
