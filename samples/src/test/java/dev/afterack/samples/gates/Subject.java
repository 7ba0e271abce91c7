package dev.afterack.samples.gates;

import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.ResourceType;
import java.util.Locale;

/** What the random pushes change. Each is served by a listener of its own, which has its name. */
enum Subject {
  ROUTES(ResourceType.ROUTE),
  POLICY_IN_PLACE(ResourceType.LISTENER),
  POLICY_FULL_UPDATE(ResourceType.LISTENER),
  POLICY_IN_TABLE(ResourceType.ROUTE),
  POLICY_BY_ECDS(ResourceType.EXTENSION),
  CERTIFICATE(ResourceType.SECRET);

  private final ResourceType type;

  Subject(ResourceType type) {
    this.type = type;
  }

  ResourceType type() {
    return type;
  }

  /** The name of the resource and of its listener. */
  String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String resource() {
    return type.word() + "/" + word();
  }

  Client client(Envoy envoy) {
    Client client = envoy.client(word());
    return this == CERTIFICATE ? client.tls(Revision.HOST) : client;
  }

  /** Whether the answer to a request for a revision's path shows that revision at work. */
  boolean shows(Revision revision, Reply reply) {
    return switch (this) {
      case ROUTES -> reply.status() == 200 && reply.header("x-backend").equals("canary");
      case CERTIFICATE ->
          reply.status() == 200 && reply.serial().equals(revision.certificate().serial());
      default -> reply.status() == 403;
    };
  }
}
