package dev.afterack.collector.kube;

import java.time.Instant;
import java.util.Map;

/**
 * What is kept of a pod that has an address and has not finished.
 *
 * @param port the admin or CSDS port; 0 if its annotation is no port
 * @param grpc whether it is a proxyless gRPC application
 * @param owner the uid of its controller; empty if it has none
 * @param started whether Envoy's container has ever run
 * @param running whether it runs now
 */
public record Pod(
    String namespace,
    String name,
    String uid,
    String ip,
    int port,
    boolean grpc,
    Map<String, String> labels,
    String owner,
    Instant createdAt,
    boolean hostNetwork,
    boolean started,
    boolean running,
    boolean terminating,
    Condition condition) {
  public static final String READINESS_GATE = "afterack.dev/ready";
  public static final String PORT_ANNOTATION = "afterack.dev/admin-port";
  public static final String GRPC_ANNOTATION = "afterack.dev/grpc-port";
  private static final int UID_SHOWN = 8;

  /** The state of Afterack's readiness gate. */
  public enum Condition {
    NOT_DECLARED,
    UNSET,
    FALSE,
    TRUE
  }

  /** As in {@code shop/edge-1}. */
  public String fullName() {
    return namespace + "/" + name;
  }

  public String hostAndPort() {
    return (ip.contains(":") ? "[" + ip + "]" : ip) + ":" + port;
  }

  /** Names it as a target. The next pod to get its name or its address gets another key. */
  public String key() {
    return fullName()
        + "/"
        + uid.substring(0, Math.min(UID_SHOWN, uid.length()))
        + (grpc ? "/grpc:" : "/")
        + hostAndPort();
  }

  /** The annotation that would give its port. */
  public String portAnnotation() {
    return grpc ? GRPC_ANNOTATION : PORT_ANNOTATION;
  }

  /** Whether a proxy should be answering in it. */
  public boolean isTarget() {
    return started && !terminating && port > 0;
  }
}
