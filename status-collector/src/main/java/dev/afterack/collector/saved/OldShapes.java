package dev.afterack.collector.saved;

import com.google.protobuf.Descriptors.Descriptor;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Restates the names and shapes of Envoy's v2 API as v3 has them, so that rules know only v3. */
final class OldShapes {
  private static final String HOST = "type.googleapis.com/";
  private static final String HIDDEN = "hidden_envoy_deprecated_";
  private static final String TLS = "envoy.extensions.transport_sockets.tls.v3.";
  private static final Set<String> MOVED =
      new HashSet<>(List.of("config", "per_filter_config", "hosts", "tls_context"));
  private static final Pattern OLD_TYPE = Pattern.compile("envoy\\.(api|config)\\..*v[12].*");

  /** A pattern for old names, and the name that they have now. */
  private static final List<Map.Entry<Pattern, String>> RENAMED =
      List.of(
          renamed("api\\.v2\\.(Cluster)", "envoy.config.cluster.v3.$1"),
          renamed("api\\.v2\\.(Listener)", "envoy.config.listener.v3.$1"),
          renamed("api\\.v2\\.(\\w*RouteConfiguration)", "envoy.config.route.v3.$1"),
          renamed("api\\.v2\\.(ClusterLoadAssignment)", "envoy.config.endpoint.v3.$1"),
          renamed("api\\.v2\\.auth\\.(\\w+)", TLS + "$1"),
          renamed(
              "config\\.accesslog\\.v2\\.(File\\w+)", "envoy.extensions.access_loggers.file.v3.$1"),
          renamed("config\\.accesslog\\.v2\\.(\\w+)", "envoy.extensions.access_loggers.grpc.v3.$1"),
          renamed(
              "config\\.filter\\.(\\w+)\\.rate_limit\\.v2\\.(\\w+)",
              "envoy.extensions.filters.$1.ratelimit.v3.$2"),
          renamed(
              "config\\.filter\\.(\\w+\\.\\w+)\\.v[12]\\w*\\.(\\w+)",
              "envoy.extensions.filters.$1.v3.$2"),
          renamed(
              "config\\.cluster\\.(\\w+)\\.v2\\w*\\.(\\w+)", "envoy.extensions.clusters.$1.v3.$2"),
          renamed("config\\.(trace|metrics)\\.v2\\w*\\.(\\w+)", "envoy.config.$1.v3.$2"));

  /** The type of an untyped config, by the last word of its extension's name. */
  private static final Map<String, String> NETWORK_FILTERS =
      Map.of(
          "http_connection_manager", "http_connection_manager.v3.HttpConnectionManager",
          "tcp_proxy", "tcp_proxy.v3.TcpProxy",
          "redis_proxy", "redis_proxy.v3.RedisProxy",
          "ext_authz", "ext_authz.v3.ExtAuthz",
          "ratelimit", "ratelimit.v3.RateLimit",
          "rbac", "rbac.v3.RBAC");

  private static final Map<String, String> HTTP_FILTERS =
      Map.of(
          "router", "router.v3.Router",
          "ext_authz", "ext_authz.v3.ExtAuthz",
          "jwt_authn", "jwt_authn.v3.JwtAuthentication",
          "rate_limit", "ratelimit.v3.RateLimit",
          "ratelimit", "ratelimit.v3.RateLimit",
          "lua", "lua.v3.Lua",
          "fault", "fault.v3.HTTPFault",
          "rbac", "rbac.v3.RBAC");
  private static final Map<String, String> OTHER_EXTENSIONS =
      Map.of(
          "file_access_log", "envoy.extensions.access_loggers.file.v3.FileAccessLog",
          "http_grpc_access_log", "envoy.extensions.access_loggers.grpc.v3.HttpGrpcAccessLogConfig",
          "tcp_grpc_access_log", "envoy.extensions.access_loggers.grpc.v3.TcpGrpcAccessLogConfig",
          "zipkin", "envoy.config.trace.v3.ZipkinConfig",
          "statsd", "envoy.config.metrics.v3.StatsdSink");

  private OldShapes() {}

  private static Map.Entry<Pattern, String> renamed(String old, String now) {
    return Map.entry(Pattern.compile("envoy\\." + old), now);
  }

  /** Whether one of a message's own fields shows that it may be of v2. */
  static boolean isOld(Value message, String field) {
    if (MOVED.contains(field)) {
      return message.has(field) && (!field.equals("config") || message.has("name"));
    }
    return field.equals(Value.TYPE) ? isOldType(message.typeName()) : field.startsWith(HIDDEN);
  }

  private static boolean isOldType(String name) {
    return (name.contains("v2") || name.contains("v1")) && OLD_TYPE.matcher(name).matches();
  }

  static String currentName(String type) {
    if (!isOldType(type)) {
      return type;
    }
    for (Map.Entry<Pattern, String> rule : RENAMED) {
      Matcher old = rule.getKey().matcher(type);
      if (old.matches()) {
        String now = old.replaceFirst(rule.getValue());
        return Respelling.descriptor(now) == null ? type : now;
      }
    }
    return type;
  }

  /** Changes the fields of one message, whose names are in snake_case already. */
  static void upgrade(Map<String, Value> fields, Descriptor type) {
    if (!mayBeOld(fields)) {
      return;
    }
    for (String name : List.copyOf(fields.keySet())) {
      if (name.startsWith(HIDDEN)) {
        fields.putIfAbsent(name.substring(HIDDEN.length()), fields.remove(name));
      }
    }
    if (isOldType(Struct.of(fields).typeName())) {
      fields.put(Value.TYPE, new Value.Text(HOST + type.getFullName()));
    }
    String name = fields.getOrDefault("name", Value.ABSENT).text();
    boolean cluster = type.getName().equals("Cluster");
    move(fields, type, "config", "typed_config", config -> typed(config, typeOf(name, type)));
    move(fields, type, "per_filter_config", "typed_per_filter_config", OldShapes::typedEach);
    move(fields, type, "hosts", "load_assignment", hosts -> assignment(name, hosts));
    move(
        fields,
        type,
        "tls_context",
        "transport_socket",
        context ->
            Struct.of(
                Map.of(
                    "name",
                    new Value.Text("envoy.transport_sockets.tls"),
                    "typed_config",
                    typed(context, TLS + (cluster ? "Up" : "Down") + "streamTlsContext"))));
  }

  private static boolean mayBeOld(Map<String, Value> fields) {
    for (String name : fields.keySet()) {
      if (name.equals(Value.TYPE) || MOVED.contains(name) || name.startsWith(HIDDEN)) {
        return true;
      }
    }
    return false;
  }

  private static void move(
      Map<String, Value> fields, Descriptor type, String old, String now, UnaryOperator<Value> as) {
    Value value = fields.get(old);
    if (value != null && type.findFieldByName(old) == null && type.findFieldByName(now) != null) {
      fields.remove(old);
      fields.putIfAbsent(now, as.apply(value));
    }
  }

  private static @Nullable String typeOf(String extension, Descriptor holder) {
    if (!extension.startsWith("envoy.")) {
      return null;
    }
    String word = extension.substring(extension.lastIndexOf('.') + 1);
    boolean http = holder.getName().equals("HttpFilter");
    String filter = (http ? HTTP_FILTERS : NETWORK_FILTERS).get(word);
    return filter == null
        ? OTHER_EXTENSIONS.get(word)
        : "envoy.extensions.filters." + (http ? "http." : "network.") + filter;
  }

  /** Without a type it stays the Struct that it was. */
  private static Value typed(Value config, @Nullable String type) {
    Map<String, Value> fields = new HashMap<>();
    if (type == null) {
      fields.put("value", config);
    } else {
      config.fields().forEach(field -> fields.put(field, config.get(field)));
    }
    String name = Objects.requireNonNullElse(type, "google.protobuf.Struct");
    fields.put(Value.TYPE, new Value.Text(HOST + name));
    return Struct.of(fields);
  }

  private static Value typedEach(Value configs) {
    Map<String, Value> typed = new HashMap<>();
    configs.fields().forEach(filter -> typed.put(filter, typed(configs.get(filter), null)));
    return Struct.of(typed);
  }

  private static Value assignment(String cluster, Value addresses) {
    List<Value> hosts =
        addresses.items().stream()
            .map(address -> one("endpoint", one("address", address)))
            .toList();
    return Struct.of(
        Map.of(
            "cluster_name",
            new Value.Text(cluster),
            "endpoints",
            new Value.Items(List.of(one("lb_endpoints", new Value.Items(hosts))))));
  }

  private static Value one(String field, Value value) {
    return Struct.of(Map.of(field, value));
  }
}
